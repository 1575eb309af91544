// The stored format. These files are put together here, byte by byte, and must open in every later version.
#include <algorithm>
#include <bit>
#include <fstream>
#include <sstream>
#include <string>

#include "families/networks/file_fixture.h"

namespace belay::test {
namespace {

// A GRU with 1 neuron, 2 inputs and 1 output, as Belay 1.0 wrote it. Its 18 floats count from 1.
constexpr const char* kGruHeader = R"({"__metadata__":{"cells":"gru","format":"belay","kind":"network","version":"1"},)"
                                   R"("rnn.weight_ih_l0":{"dtype":"F32","shape":[3,2],"data_offsets":[0,24]},)"
                                   R"("rnn.weight_hh_l0":{"dtype":"F32","shape":[3,1],"data_offsets":[24,36]},)"
                                   R"("rnn.bias_ih_l0":{"dtype":"F32","shape":[3],"data_offsets":[36,48]},)"
                                   R"("rnn.bias_hh_l0":{"dtype":"F32","shape":[3],"data_offsets":[48,60]},)"
                                   R"("readout.weight":{"dtype":"F32","shape":[1,1],"data_offsets":[60,64]},)"
                                   R"("readout.bias":{"dtype":"F32","shape":[1],"data_offsets":[64,68]},)"
                                   R"("state.hidden":{"dtype":"F32","shape":[1,1],"data_offsets":[68,72]}})";
constexpr size_t kGruFloats = 18;

// What Belay now puts first in its metadata. The value is from the manual's definition, by Python's xxhash.
constexpr const char* kGruChecksum = R"("belay_checksum":"37e39c96889e7082",)";

// As another program might write it: in any order, with white space, escapes and metadata of its own.
constexpr const char* kPopulationHeader = R"({
  "networks.1.readout.bias":     {"data_offsets": [0, 8], "shape": [2], "dtype": "F32"},
  "networks.1.readout.weight":   {"dtype": "F32", "shape": [2, 1], "data_offsets": [8, 16]},
  "networks.1.rnn.bias_hh_l0":   {"dtype": "F32", "shape": [4], "data_offsets": [16, 32]},
  "networks.1.rnn.bias_ih_l0":   {"dtype": "F32", "shape": [4], "data_offsets": [32, 48]},
  "networks.1.rnn.weight_hh_l0": {"dtype": "F32", "shape": [4, 1], "data_offsets": [48, 64]},
  "networks.1.rnn.weight_ih_l0": {"dtype": "F32", "shape": [4, 1], "data_offsets": [64, 80]},
  "networks.1.state.cell":       {"dtype": "F32", "shape": [1, 1], "data_offsets": [80, 84]},
  "networks.1.state\u002ehidden": {"dtype": "F32", "shape": [1, 1], "data_offsets": [84, 88]},
  "__metadata__": {"version": "1", "format": "belay", "kind": "population", "cells": "summed_gate,lstm", "by": "me"},
  "networks.0.state.hidden":     {"dtype": "F32", "shape": [1, 2], "data_offsets": [176, 184]},
  "networks.0.state.cell":       {"dtype": "F32", "shape": [1, 2], "data_offsets": [168, 176]},
  "networks.0.readout.weight":   {"dtype": "F32", "shape": [1, 2], "data_offsets": [88, 96]},
  "networks.0.rnn.u_change":     {"dtype": "F32", "shape": [2, 1], "data_offsets": [96, 104]},
  "networks.0.rnn.u_in":         {"dtype": "F32", "shape": [2, 1], "data_offsets": [104, 112]},
  "networks.0.rnn.u_out":        {"dtype": "F32", "shape": [2, 1], "data_offsets": [112, 120]},
  "networks.0.rnn.w_change":     {"dtype": "F32", "shape": [2, 2], "data_offsets": [120, 136]},
  "networks.0.rnn.w_in":         {"dtype": "F32", "shape": [2, 2], "data_offsets": [136, 152]},
  "networks.0.rnn.w_out":        {"dtype": "F32", "shape": [2, 2], "data_offsets": [152, 168]}
})";
constexpr size_t kPopulationFloats = 46;

std::string file_of(const std::string& header, size_t floats) {
  std::string bytes = little_endian(header.size(), 8) + header;
  for (size_t value = 1; value <= floats; ++value) {
    bytes += little_endian(std::bit_cast<uint32_t>(static_cast<float>(value)), 4);
  }
  return bytes;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);  // which throws if it is not there
}

std::string checksummed_gru_header() {
  return replaced(kGruHeader, R"("cells")", kGruChecksum + std::string(R"("cells")"));
}

Matrix counting(size_t rows, size_t columns, size_t first) {
  return matrix_of({rows, columns}, [&](size_t i, size_t j) { return static_cast<double>(first + i * columns + j); });
}

GatedNetwork the_gru() {
  GatedNetwork gru(1, 2, 1, Cell::kGru);
  gru.weight_ih = counting(3, 2, 1);
  gru.weight_hh = counting(3, 1, 7);
  gru.bias_ih = counting(3, 1, 10);
  gru.bias_hh = counting(3, 1, 13);
  gru.readout(0, 0) = 16;
  gru.readout_bias(0, 0) = 17;
  gru.hidden(0, 0) = 18;
  return gru;
}

class FormatFixture : public FileFixture {
 public:
  void expect_edit_refused(const std::string& from, const std::string& to, std::initializer_list<const char*> reasons) {
    SCOPED_TRACE(from + " became " + to.substr(0, 100));
    expect_refused(file_of(replaced(kGruHeader, from, to), kGruFloats), reasons);
  }

  [[nodiscard]] std::string stored() const {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
  }
};

BELAY_DEVICE_SUITE(FileTest, FormatFixture);

TEST_P(FileTest, ANetworkOfVersion1Opens) {
  ASSERT_THAT(load_network(file_of(kGruHeader, kGruFloats)), Succeeds());
  expect_parts_equal(network, the_gru());
}

TEST_P(FileTest, APopulationOfVersion1OpensWhateverTheOrderOfItsTensors) {
  GatedNetwork summed(2, 1, 1);
  summed.readout = counting(1, 2, 23);
  summed.u_change = counting(2, 1, 25);
  summed.u_in = counting(2, 1, 27);
  summed.u_out = counting(2, 1, 29);
  summed.w_change = counting(2, 2, 31);
  summed.w_in = counting(2, 2, 35);
  summed.w_out = counting(2, 2, 39);
  summed.cell = counting(2, 1, 43);
  summed.hidden = counting(2, 1, 45);

  GatedNetwork lstm(1, 1, 2, Cell::kLstm);
  lstm.readout_bias = counting(2, 1, 1);
  lstm.readout = counting(2, 1, 3);
  lstm.bias_hh = counting(4, 1, 5);
  lstm.bias_ih = counting(4, 1, 9);
  lstm.weight_hh = counting(4, 1, 13);
  lstm.weight_ih = counting(4, 1, 17);
  lstm.cell(0, 0) = 21;
  lstm.hidden(0, 0) = 22;

  ASSERT_THAT(load_population(file_of(kPopulationHeader, kPopulationFloats)), Succeeds());
  expect_members_equal(population, {summed, lstm});
}

TEST_P(FileTest, SavingWritesTheSameBytesOnEveryDeviceWithTheDataAligned) {
  check(belay_network_save(upload(stream, the_gru()), path.c_str()));
  std::string header = checksummed_gru_header();
  header.resize((header.size() + 7) / 8 * 8, ' ');
  EXPECT_EQ(stored(), file_of(header, kGruFloats));
}

TEST_P(FileTest, TheChecksumCatchesAnyChangedByteThatMatters) {
  const std::string whole = file_of(checksummed_gru_header(), kGruFloats);
  const size_t key = whole.find("belay_checksum");
  for (size_t position = 0; position < whole.size(); ++position) {
    if (position >= key && position < key + std::string_view("belay_checksum").size()) {
      continue;  // a file with no checksum, and otherwise the same
    }
    for (const int change : {1, 0x20, 0x80}) {
      SCOPED_TRACE(position);
      std::string damaged = whole;
      damaged[position] = static_cast<char>(damaged[position] ^ change);
      expect_refused(damaged, {position < whole.size() - kGruFloats * sizeof(float) ? "" : "checksum"});
    }
  }
  expect_refused(replaced(whole, "weight_hh_l0", "weight_hh_l1"), {"is damaged", "checksum"});
  expect_refused(replaced(whole, R"("belay")", R"("relay")"), {"is damaged", "checksum"});
}

TEST_P(FileTest, TheChecksumCoversEveryPieceOfALargePopulation) {
  const belay_population large = new_population(stream, {network_shape(3, 2, 1), network_shape(600, 1, 1)});
  check(belay_population_fill_uniform(stream, large, -1, 1, 1));
  check(belay_population_save(large, path.c_str()));
  const std::string whole = stored();
  ASSERT_THAT(load_population(whole), Succeeds());
  for (const size_t position : {size_t{4000}, 2 * kMiB + 4000, whole.size() - 1}) {
    std::string damaged = whole;
    damaged[position] ^= 1;
    EXPECT_THAT(load_population(damaged), FailsNaming(BELAY_ERROR_FORMAT, {"is damaged", "checksum"})) << position;
  }
}

TEST_P(FileTest, TheChecksumSurvivesARewriteInAnotherOrder) {
  const std::string header =
      replaced(replaced(checksummed_gru_header(), "[60,64]", "[68,72]"), "[68,72]}}", "[60,64]}}");
  std::string bytes = file_of(header, kGruFloats);
  std::swap_ranges(bytes.end() - 12, bytes.end() - 8, bytes.end() - 4);
  ASSERT_THAT(load_network(bytes), Succeeds());
  expect_parts_equal(network, the_gru());
}

TEST_P(FileTest, AFileCutShortAnywhereIsRefusedAsTruncated) {
  const std::string whole = file_of(kGruHeader, kGruFloats);
  for (size_t length = 0; length < whole.size(); ++length) {
    SCOPED_TRACE(length);
    expect_refused(whole.substr(0, length), {"truncated"});
  }
  expect_refused(file_of(kGruHeader, kGruFloats - 1), {"72 bytes", "has 68"});
}

TEST_P(FileTest, AForeignFileIsRefusedAsSuch) {
  expect_refused("year,sunspots\n1700,5\n1701,11\n", {"not a safetensors file"});
  expect_refused(std::string("PK\3\4") + std::string(100, '\0'), {"not a safetensors file", "torch.save"});
  expect_refused(R"({"rnn": {"weights": [1, 2, 3]}})", {"not a safetensors file"});
  expect_refused(file_of("[1,2]", 0), {"not a safetensors file"});

  const std::string tensor = R"("embedding":{"dtype":"BF16","shape":[2,1,2],"data_offsets":[0,8]}})";
  expect_refused(file_of("{}", 0), {"no recurrent layer"});
  expect_refused(file_of("{" + tensor, 2), {"no recurrent layer"});
  expect_refused(file_of(R"({"__metadata__":null,)" + tensor, 2), {"no recurrent layer"});
  expect_refused(file_of(R"({"__metadata__":{"format":"pt"},)" + tensor, 2), {"no recurrent layer"});
}

TEST_P(FileTest, ANewerFileIsRefusedAsSuchWhateverElseHasChanged) {
  expect_edit_refused(R"("version":"1")", R"("version":"2")", {"newer", "\"2\"", "\"1\""});
  expect_edit_refused(R"("version":"1")", R"("version":"18446744073709551617")", {"newer"});
  expect_refused(file_of(R"({"__metadata__":{"format":"belay","version":"10"},)"
                         R"("all":{"dtype":"F16","shape":[2],"data_offsets":[0,4]}})",
                         1),
                 {"newer", "\"10\""});
}

TEST_P(FileTest, ANetworkAndAPopulationAreToldApart) {
  expect_refused(file_of(kPopulationHeader, kPopulationFloats), {"is a population, and not a network"});
  EXPECT_THAT(load_population(file_of(kGruHeader, kGruFloats)),
              FailsWith(BELAY_ERROR_FORMAT, "is a network, and not a population"));
}

TEST_P(FileTest, DamagedMetadataIsRefused) {
  for (const char* version : {R"("version":"0")", R"("version":"")", R"("version":"1.0")", R"("version":"-1")"}) {
    expect_edit_refused(R"("version":"1")", version, {"damaged", "not a version"});
  }
  expect_edit_refused(R"("version":"1")", R"("version":1)", {"a number", "version"});
  expect_edit_refused(R"("version":"1")", R"("version":"1","version":"2")", {"version", "twice"});
  for (const std::string key : {"version", "kind", "cells"}) {
    expect_edit_refused(key, "other", {"lacks", key.c_str()});
  }
  expect_edit_refused(R"("network")", R"("herd")", {"herd"});
  expect_edit_refused(R"("gru")", R"("elman")", {"elman", "not a cell"});
  expect_edit_refused(R"("gru")", R"("gru,gru")", {"not a cell"});
  expect_edit_refused(R"("gru")", R"("lstm")", {"an LSTM", "a GRU"});

  const std::pair<const char*, const char*> wrong_cells[] = {{"", "not a cell"},
                                                             {"summed_gate,lstm,", "not a cell"},
                                                             {"summed_gate", "networks.1."},
                                                             {"summed_gate,lstm,gru", "networks.2."}};
  for (const auto& [cells, reason] : wrong_cells) {
    EXPECT_THAT(load_population(file_of(replaced(kPopulationHeader, "summed_gate,lstm", cells), kPopulationFloats)),
                FailsWith(BELAY_ERROR_FORMAT, reason));
  }
}

TEST_P(FileTest, OffsetsThatDoNotCoverTheDataExactlyAreRefused) {
  expect_edit_refused("[24,36]", "[20,36]", {"rnn.weight_hh_l0", "overlaps"});
  expect_edit_refused("[64,68]", "[60,64]", {"overlaps"});
  expect_edit_refused("[24,36]", "[28,36]", {"rnn.weight_hh_l0", "gap"});
  expect_edit_refused("[24,36]", "[36,24]", {"[36,24]", "not a range"});
  expect_edit_refused("[24,36]", "[24]", {"not a range"});
  expect_edit_refused("[24,36]", "[24,36,48]", {"not a range"});
  expect_edit_refused("[24,36]", "[-24,36]", {"negative"});
  expect_edit_refused("[24,36]", "[24,36.5]", {"integer"});
  expect_edit_refused("[68,72]", "[68,18446744073709551615]", {"18446744073709551615 bytes", "has 72"});
  expect_edit_refused("[68,72]", "[68,18446744073709551688]", {"integer"});
  expect_refused(file_of(kGruHeader, kGruFloats + 1), {"damaged", "72 bytes", "has 76"});
  expect_refused(file_of(replaced(kGruHeader, "[68,72]", "[68,76]"), kGruFloats + 1),
                 {"state.hidden", "8 bytes", "[1,1] of F32"});
}

TEST_P(FileTest, TensorsThatMakeNoNetworkAreRefused) {
  expect_edit_refused("F32", "I32", {"rnn.weight_ih_l0", "I32", "F32"});
  expect_edit_refused("[3,2]", "[2,3]", {"rnn.weight_ih_l0", "[2,3]", "[3,3]"});
  expect_edit_refused("[3]", "[3,1]", {"rnn.bias_ih_l0", "[3,1]", "[3]"});
  for (const char* shape : {"[]", "[1]", "[1,1,1]", "[0,1]", "[1,0]", "[4294967297,1]", "[1,4611686018427387905]"}) {
    expect_edit_refused("[1,1]", shape, {"readout.weight", shape});
  }
  expect_edit_refused("[3,2]", "[3,16777216]", {"24 bytes", "[3,16777216] of F32"});
  expect_edit_refused("[3,2]", "[3,16777217]", {"limit", "16777216"});
  expect_edit_refused("readout.bias", "readout.other", {"readout.other", "not a weight"});
  expect_edit_refused("readout.bias", "readout.weight", {"readout.weight", "twice"});
  expect_edit_refused("72]}}", R"(72]},"rnn.weight_ih_l1":{"dtype":"F32","shape":[0],"data_offsets":[72,72]}})",
                      {"rnn.weight_ih_l1", "unsupported"});
  expect_edit_refused(R"("dtype":"F32",)", "", {"rnn.weight_ih_l0", "lacks"});
  expect_edit_refused(R"("dtype":"F32",)", R"("dtype":"F16","dtype":"F32",)", {"dtype", "twice"});
  expect_edit_refused(R"("shape":[3,2],)", R"("shape":[3,2],"shape":[3,2],)", {"shape", "twice"});
  expect_edit_refused("[3,2]", "true", {"boolean", "shape"});
  expect_edit_refused("[3,2]", "null", {"null", "shape"});
  expect_edit_refused("[3,2]", R"(["3","2"])", {"string", "shape"});
}

TEST_P(FileTest, AHeaderThatIsMalformedHugeOrDeeplyNestedIsRefusedBriefly) {
  constexpr size_t kMany = 200'000;
  const auto many = [](const std::string& text) {
    std::string all;
    for (size_t turn = 0; turn < kMany; ++turn) {
      all += text;
    }
    return all;
  };
  expect_edit_refused("72]}}", "72]}", {"not valid JSON"});
  expect_edit_refused("72]}}", "72]}}{}", {"not valid JSON"});
  expect_edit_refused("72]}}", std::string("72]}}\0more", 10), {"not valid JSON"});
  expect_edit_refused("gru", "\xFF", {"not valid JSON"});
  expect_edit_refused("gru", R"(g\u0000\nu)", {R"("g\u0000\nu")", "not a cell"});
  expect_edit_refused("gru", many("\xE2\x82\xAC"), {"not a cell"});
  expect_refused(file_of("{\"" + many("x"), 0), {"not valid JSON"});

  expect_edit_refused("[3,2]", "[" + many("1,") + "1]", {"too many"});
  expect_edit_refused("[3,2]", many("[") + many("]"), {"an array"});
  expect_edit_refused(R"("gru")", many(R"({"a":)") + "1" + many("}"), {"an object"});

  const std::string after_the_length = file_of(kGruHeader, kGruFloats).substr(8);
  for (const uint64_t length : {uint64_t{100'000'001}, uint64_t{1} << 63, UINT64_MAX - 7, UINT64_MAX}) {
    expect_refused(little_endian(length, 8) + after_the_length, {std::to_string(length).c_str(), "limit"});
  }
  expect_refused(little_endian(0, 8) + after_the_length, {"not valid JSON"});
}

TEST_P(FileTest, WithAnyByteOfItsHeaderChangedAFileIsRefusedOrStillTheSame) {
  const std::string whole = file_of(kGruHeader, kGruFloats);
  for (size_t position = 0; position < whole.size() - kGruFloats * sizeof(float); ++position) {
    for (const int change : {1, 2, 8, 0x20, 0x80}) {
      std::string damaged = whole;
      damaged[position] = static_cast<char>(damaged[position] ^ change);
      if (succeeds_unless(BELAY_ERROR_FORMAT, load_network(damaged))) {
        SCOPED_TRACE(damaged);
        expect_parts_equal(network, the_gru());
      }
    }
  }
}

}  // namespace
}  // namespace belay::test
