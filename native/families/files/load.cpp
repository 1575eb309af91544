// A file is validated in full before memory is allocated, and its elements then go straight into the transfer's pieces.
#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"
#include "families/files/matrix_file.h"
#include "families/files/npy.h"
#include "families/files/safetensors/checksum.h"
#include "families/matrices/transfer.h"

namespace belay::files {
namespace {

using safetensors::excerpt;
using safetensors::refuse;
using system::InputFile;

// Recognises, for the error message, the formats that are commonly mistaken for a matrix file.
std::string_view likely_contents(std::string_view start) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kSignatures{{
      {"PK\3\4",
       "it is a ZIP archive, such as numpy.savez and torch.save write; use numpy.save or safetensors' "
       "save_file instead"},
      {"\x1F\x8B", "it is compressed with gzip; unpack it first"},
      {"\x89HDF", "it is an HDF5 file; write the array with numpy.save instead"},
      {"MATLAB ", "it is a MAT file; write the array with numpy.save instead"},
      {"\x80", "it looks like a Python pickle; write the array with numpy.save instead"},
      {"version h", "it looks like a Git LFS pointer; fetch the file itself with `git lfs pull`"},
      {"<", "it looks like a web page; download the file itself"},
  }};
  for (const auto& [signature, contents] : kSignatures) {
    if (start.starts_with(signature)) {
      return contents;
    }
  }
  return "it starts neither with \\x93NUMPY nor with a length and a JSON header";
}

// False for safetensors. Refuses any other file.
bool is_npy(const InputFile& file) {
  std::string start(std::min<uint64_t>(file.size(), safetensors::kLengthBytes + 1), '\0');
  file.read(0, std::as_writable_bytes(std::span(start)));
  if (!start.empty() && npy::kMagic.starts_with(start.substr(0, npy::kMagic.size()))) {
    return true;
  }
  if (start.size() <= safetensors::kLengthBytes) {
    refuse(file, "truncated, or neither .npy nor safetensors", format_text("it has only {} bytes", file.size()));
  }
  if (start.back() != '{') {
    refuse(file, "neither .npy nor safetensors", likely_contents(start));
  }
  return false;
}

// An array that is known to be a matrix, with the bytes for one.
class StoredMatrix {
 public:
  // `what` names it in errors.
  StoredMatrix(const InputFile& file, StoredArray array, const std::string& what)
      : file_(&file), array_(std::move(array)) {
    std::vector<uint64_t>& shape = array_.shape;
    const std::string described = format_text("{} is {} of {}", what, safetensors::to_json(shape), array_.type.name());
    if (shape.size() > 2) {
      refuse(file, "unsupported", described + ", but a matrix has at most two dimensions; reshape it before saving");
    }
    shape.resize(2, 1);
    const long double needed = static_cast<long double>(shape[0]) * shape[1] * array_.type.bytes();
    if (needed != array_.bytes) {
      refuse(file, needed > array_.bytes ? "truncated or damaged" : "damaged",
             format_text("{}, which needs {:.0f} bytes, and there are {}", described, static_cast<double>(needed),
                         array_.bytes));
    }
  }

  View load(Stream& stream) {
    View matrix = View::allocate(stream, array_.type, array_.shape[0], array_.shape[1], purposes::kMatrix);
    const auto fill = [](void* user, uint64_t first, uint64_t count, void* staging) {
      static_cast<const StoredMatrix*>(user)->read(first, count, static_cast<std::byte*>(staging));
      return true;
    };
    matrices::write(stream, matrix,
                    Source({array_.type.code(), array_.is_column_major ? BELAY_COLUMN_MAJOR : BELAY_ROW_MAJOR,
                            matrix.count(), 0, nullptr, fill, this, BELAY_TRANSFER_CONCURRENT}));
    return matrix;
  }

 private:
  void read(uint64_t first, uint64_t count, std::byte* target) const {
    const size_t width = array_.type.bytes();
    file_->read(array_.offset + first * width, {target, count * width});
    for (uint64_t index = 0; array_.is_big_endian && index < count; ++index) {
      std::ranges::reverse(std::span(target + index * width, width));
    }
  }

  const InputFile* file_;
  StoredArray array_;
};

StoredMatrix locate(const InputFile& file, const safetensors::Header& header, const safetensors::NamedTensor& entry) {
  const auto& [name, tensor] = entry;
  const auto* const row = std::ranges::find(kTypeNames, tensor.type, &TypeNames::safetensors);
  if (row == kTypeNames.end()) {
    refuse(file, "unsupported",
           format_text("{} holds {}, and Belay reads booleans, integers, F16, BF16, F32 and F64", excerpt(name),
                       excerpt(tensor.type)));
  }
  return {file,
          {ElementType(row->code), tensor.shape, header.data_offset + tensor.bytes.begin, tensor.bytes.size()},
          excerpt(name)};
}

// Such as: 7 tensors ("a", "b", ...).
std::string describe(const safetensors::Tensors& tensors) {
  constexpr size_t kMostNames = 8;
  std::string names;
  size_t listed = 0;
  for (auto entry = tensors.begin(); entry != tensors.end() && listed <= kMostNames; ++entry, ++listed) {
    names += (listed == 0 ? " (" : ", ") + (listed < kMostNames ? excerpt(entry->first) : "...");
  }
  return format_text("{} tensor{}{})", tensors.size(), tensors.size() == 1 ? "" : "s", names);
}

[[noreturn]] void refuse_names(const InputFile& file) {
  fail(BELAY_ERROR_ARGUMENT, "\"{}\" is a .npy file, whose one array has no name; load it without one", file.path());
}

}  // namespace

View load_matrix(Stream& stream, const std::string& path, const std::optional<std::string>& name) {
  const InputFile file(path);
  if (is_npy(file)) {
    if (name) {
      refuse_names(file);
    }
    return StoredMatrix(file, npy::read_header(file), "its array").load(stream);
  }
  const safetensors::Header header = safetensors::read_header(file);
  const auto entry = name ? header.tensors.find(*name) : header.tensors.begin();
  if (header.tensors.empty()) {
    fail(BELAY_ERROR_ARGUMENT, "\"{}\" has no tensors", path);
  }
  if (entry == header.tensors.end() || (!name && header.tensors.size() > 1)) {
    fail(BELAY_ERROR_ARGUMENT, "\"{}\" has {}, {}", path, describe(header.tensors),
         name ? "and none is named " + excerpt(*name) : "so a name must say which to load");
  }
  StoredMatrix stored = locate(file, header, *entry);
  safetensors::verify_checksum(file, header);
  return stored.load(stream);
}

std::vector<NamedMatrix> load_matrices(Stream& stream, const std::string& path) {
  const InputFile file(path);
  if (is_npy(file)) {
    refuse_names(file);
  }
  const safetensors::Header header = safetensors::read_header(file);
  for (const safetensors::NamedTensor& entry : header.tensors) {
    if (entry.first.find('\0') != std::string::npos) {
      refuse(file, "unsupported", format_text("the name {} holds a NUL character", excerpt(entry.first)));
    }
    locate(file, header, entry);
  }
  safetensors::verify_checksum(file, header);
  std::vector<NamedMatrix> all;
  all.reserve(header.tensors.size());
  for (const safetensors::NamedTensor& entry : header.tensors) {
    all.push_back({entry.first, locate(file, header, entry).load(stream)});
  }
  return all;
}

}  // namespace belay::files
