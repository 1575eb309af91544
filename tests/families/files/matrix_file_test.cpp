// The files are built here, byte by byte, as the two formats' specifications have them.
#include <algorithm>
#include <fstream>
#include <iterator>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "families/matrices/helpers.h"
#include "support/scratch_folder.h"

namespace belay::test {
namespace {

std::string bytes_of(belay_type type, const Matrix& values) {
  HostArray array(type, values.values());
  return {array.bytes().begin(), array.bytes().end()};
}

std::string npy_with_header(const std::string& header, const std::string& data, char version = 1) {
  return std::string("\x93NUMPY") + version + '\0' + little_endian(header.size(), version == 1 ? 2 : 4) + header + data;
}

// Padded as NumPy pads it.
std::string npy(const std::string& type, const std::string& shape, const std::string& data, bool by_columns = false) {
  std::string header =
      "{'descr': '" + type + "', 'fortran_order': " + (by_columns ? "True" : "False") + ", 'shape': " + shape + ", }";
  header.resize(117, ' ');
  return npy_with_header(header + '\n', data);
}

std::string safetensors(const std::string& header, const std::string& data) {
  return little_endian(header.size(), 8) + header + data;
}

std::string npy_name(belay_type type) { return name_of(type)[0] + std::to_string(size_of(type)); }

class MatrixFileFixture : public DeviceTest {
 public:
  const char* holding(const std::string& contents) const {
    std::ofstream(path, std::ios::binary) << contents;
    return path.c_str();
  }

  std::string contents() const {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  belay_view load(const std::string& contents, const char* name = nullptr) const {
    return made_by(belay_matrix_load, stream, holding(contents), name);
  }

  belay_error* refusal(const std::string& contents, const char* name = nullptr) const {
    return error_of(belay_matrix_load, stream, holding(contents), name);
  }

  std::map<std::string, belay_view> load_all() const {
    std::map<std::string, belay_view> all;
    const auto receive = [](void* user, const char* name, belay_matrix matrix) {
      return static_cast<decltype(all)*>(user)->emplace(name, belay_view_of(matrix)).second;
    };
    check(belay_matrices_load(stream, path.c_str(), receive, &all));
    return all;
  }

  ScratchFolder folder;
  std::string path = folder.path() / "file";
};

BELAY_DEVICE_SUITE(MatrixFileTest, MatrixFileFixture);

TEST_P(MatrixFileTest, ReadsAndWritesNpyOfEveryTypeInEitherOrder) {
  for (const belay_type type : std::span(kAllTypes).first(std::size(kAllTypes) - 1)) {
    SCOPED_TRACE(name_of(type));
    const Matrix values = random.values(type, 3, 5);
    const std::string as_numpy =
        npy((size_of(type) == 1 ? "|" : "<") + npy_name(type), "(3, 5)", bytes_of(type, values));
    EXPECT_EQ(info_of(load(as_numpy)).type, type);
    EXPECT_THAT(download(load(as_numpy)), Equals(values));

    std::string swapped = bytes_of(type, values.transposed());
    for (size_t at = 0; at < swapped.size(); at += size_of(type)) {
      std::ranges::reverse(std::span(swapped).subspan(at, size_of(type)));
    }
    EXPECT_THAT(download(load(npy(">" + npy_name(type), "(3, 5)", swapped, true))), Equals(values));

    path = folder.path() / "file.npy";
    ASSERT_THAT(belay_matrix_save(PlacedMatrix(stream, type, values, kPlacements[type % 4]).view(), path.c_str()),
                Succeeds());
    EXPECT_EQ(contents(), as_numpy);
  }
}

TEST_P(MatrixFileTest, ReadsVectorsScalarsBooleansAndOtherWritersHeaders) {
  EXPECT_THAT(download(load(npy("|b1", "(2,)", {1, 0}))), Equals(row_of({1, 0}).transposed()));
  EXPECT_THAT(download(load(npy("|i1", "()", {7}))), Equals(row_of({7})));
  EXPECT_THAT(download(load(npy("<f8", "(0, 4)", ""))), Equals(Matrix(0, 4)));
  for (const char version : {'\1', '\2', '\3'}) {
    EXPECT_THAT(
        download(load(npy_with_header(R"({"shape":(1L,2L,),"fortran_order":False,"descr":"u1"})", {3, 4}, version))),
        Equals(row_of({3, 4})));
  }
}

TEST_P(MatrixFileTest, ReadsOneTensorOrAllOfASafetensorsFile) {
  const std::string file =
      safetensors(R"({"__metadata__":{"format":"pt"},"w":{"dtype":"BF16","shape":[1,2],"data_offsets":[0,4]},)"
                  R"("mask":{"dtype":"BOOL","shape":[2],"data_offsets":[4,6]}}  )",
                  bytes_of(BELAY_BF16, row_of({1.5, -2})) + std::string{0, 1});
  EXPECT_THAT(download(load(file, "w")), Equals(row_of({1.5, -2})));
  EXPECT_THAT(download(load_all().at("mask")), Equals(row_of({0, 1}).transposed()));
  EXPECT_THAT(refusal(file), FailsWith(BELAY_ERROR_ARGUMENT, R"(2 tensors ("mask", "w"), so a name must say)"));
  EXPECT_THAT(refusal(file, "v"), FailsWith(BELAY_ERROR_ARGUMENT, R"(none is named "v")"));
  EXPECT_THAT(refusal(npy("|i1", "()", {7}), "v"), FailsWith(BELAY_ERROR_ARGUMENT, "has no name"));

  const uint64_t allocations = settled_memory_stats(context).allocations;
  EXPECT_THAT(belay_matrices_load(
                  stream, holding(file), [](void*, const char*, belay_matrix) { return false; }, nullptr),
              FailsWith(BELAY_ERROR_CALLBACK));
  EXPECT_EQ(settled_memory_stats(context).allocations, allocations);
}

TEST_P(MatrixFileTest, SavesEveryTypeAsSafetensorsWithAChecksum) {
  std::map<std::string, Matrix> expected;
  std::vector<belay_named_view> sources{{"empty", new_matrix(stream, BELAY_F32, 0, 2)}};
  for (const belay_type type : kAllTypes) {
    const Matrix& values = expected[name_of(type)] = random.values(type, 3, 1);
    sources.push_back({name_of(type), PlacedMatrix(stream, type, values, kPlacements[type % 4]).view()});
  }
  ASSERT_THAT(belay_matrices_save(sources.data(), sources.size(), path.c_str()), Succeeds());
  EXPECT_THAT(contents(), testing::HasSubstr(R"("i64":{"dtype":"I64","shape":[3,1],"data_offsets":[0,24]})"));
  const auto all = load_all();
  EXPECT_EQ(all.size(), sources.size());
  for (const belay_type type : kAllTypes) {
    EXPECT_EQ(info_of(all.at(name_of(type))).type, type);
    EXPECT_THAT(download(all.at(name_of(type))), Equals(expected.at(name_of(type))));
  }

  std::string damaged = contents();
  damaged.back() ^= 1;
  EXPECT_THAT(refusal(damaged, "u8"), FailsWith(BELAY_ERROR_FORMAT, "checksum"));
}

TEST_P(MatrixFileTest, MovesMillionsOfElementsInPieces) {
  const belay_view source = new_matrix(stream, BELAY_I64, 1501, 1400);
  check(belay_matrix_fill_range(stream, source, 0, 1));
  path += ".npy";
  ASSERT_THAT(belay_matrix_save(transposed(source), path.c_str()), Succeeds());
  const std::string data = contents().substr(128);
  EXPECT_THAT(download(load(npy("<i8", "(1501, 1400)", data, true))), Equals(download(source)));
}

TEST_P(MatrixFileTest, SaysWhyAFileIsRefusedAndTakesNoMemoryForIt) {
  const auto tensor = [](const std::string& type, const std::string& shape) {
    return safetensors(R"({"t":{"dtype":")" + type + R"(","shape":)" + shape + R"(,"data_offsets":[0,2]}})", "ab");
  };
  const std::pair<std::string, const char*> cases[] = {
      {"", "only 0 bytes"},
      {"1.0,2.0,3.0\n", "neither .npy nor safetensors"},
      {"PK\3\4 and so on", "ZIP archive"},
      {"\x1F\x8B\x08 and so on", "gzip"},
      {"\x89HDF\r\n\x1A\n and so on", "HDF5"},
      {"MATLAB 5.0 MAT-file", "MAT file"},
      {"\x80\x04\x95 and so on", "pickle"},
      {"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
      {"<!DOCTYPE html>", "web page"},
      {npy_with_header("{}", "", 4), "version 4.0"},
      {std::string("\x93NUMPY\2\0\xFF\xFF\xFF\xFF", 12), "claims 4294967295 bytes"},
      {npy("|O", "(1,)", "pickle"), "pickled"},
      {npy("<c8", "(1,)", "12345678"), "<c8"},
      {npy("", "(1,)", "12"), "elements of"},
      {npy_with_header("{'descr': [('x', '<f4')], 'fortran_order': False, 'shape': (1,)}", "1234"), "named fields"},
      {npy_with_header("{'descr': '|u1', 'shape': (1,)}", "1"), "fortran_order"},
      {npy("|u1", "(1, 1, 2)", "12"), "[1,1,2]"},
      {npy("|u1", "(-1,)", "1"), "an extent"},
      {npy("<f4", "(1000000, 1000000)", "1234"), "needs 4000000000000 bytes, and there are 4"},
      {npy("|u1", "(4294967296, 4294967296)", ""), "truncated"},
      {npy("|u1", "(1,)", "12"), "there are 2"},
      {tensor("F8_E4M3", "[2]"), "F8_E4M3"},
      {tensor("U8", "[1,2,1]"), "at most two dimensions"},
      {tensor("F32", "[2]"), "needs 8 bytes"}};
  for (const auto& [file, reason] : cases) {
    EXPECT_THAT(refusal(file), FailsNaming(BELAY_ERROR_FORMAT, {path.c_str(), reason}));
  }
  EXPECT_EQ(settled_memory_stats(context).peak_used_bytes, 0U);
}

TEST_P(MatrixFileTest, EveryTruncationIsRefusedAndNoChangedByteDoesHarm) {
  const std::string files[] = {npy("<i2", "(1, 2)", "abcd"),
                               safetensors(R"({"t":{"dtype":"I16","shape":[2],"data_offsets":[0,4]}})", "abcd")};
  for (const std::string& file : files) {
    for (size_t size = 0; size < file.size(); ++size) {
      EXPECT_THAT(refusal(file.substr(0, size)), FailsWith(BELAY_ERROR_FORMAT, "truncated")) << size;
      for (const char other : {'\0', '\'', ',', '9', ')', '\xFF'}) {
        std::string changed = file;
        changed[size] = other;
        succeeds_unless(BELAY_ERROR_FORMAT, refusal(changed));
      }
    }
  }
}

TEST_P(MatrixFileTest, ARefusedSaveLeavesTheOldFile) {
  holding("old");
  const belay_view bf16s = new_matrix(stream, BELAY_BF16, 1, 1);
  EXPECT_THAT(belay_matrix_save(bf16s, (path + ".npy").c_str()),
              FailsNaming(BELAY_ERROR_TYPE, {"bf16", ".safetensors"}));
  EXPECT_THAT(belay_matrix_save(bf16s, path.c_str()), FailsWith(BELAY_ERROR_ARGUMENT, "must end in .npy"));
  for (const auto& [name, reason] : {std::pair{"a", "twice"}, {"__metadata__", "reserved"}, {"\xFF", "UTF-8"}}) {
    const belay_named_view sources[] = {{"a", bf16s}, {name, bf16s}};
    EXPECT_THAT(belay_matrices_save(sources, 2, path.c_str()), FailsWith(BELAY_ERROR_ARGUMENT, reason));
  }
  EXPECT_THAT(belay_matrices_save(nullptr, 0, (path + ".npy").c_str()), FailsWith(BELAY_ERROR_ARGUMENT, "safetensors"));
  EXPECT_EQ(contents(), "old");
  EXPECT_EQ(folder.files().size(), 1U);
}

}  // namespace
}  // namespace belay::test
