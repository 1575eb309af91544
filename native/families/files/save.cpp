#include <utf8proc.h>

#include <algorithm>
#include <functional>
#include <set>
#include <span>

#include "base/error.h"
#include "families/files/matrix_file.h"
#include "families/files/npy.h"
#include "families/files/safetensors/writer.h"
#include "families/matrices/transfer.h"

namespace belay::files {
namespace {

// Gives `append` the elements, row by row and a piece at a time.
void read_in_order(const View& source, FunctionRef<void(std::span<const std::byte>)> append) {
  std::pair receiver(append, source.type().bytes());
  const auto drain = [](void* user, uint64_t /*first*/, uint64_t count, const void* staging) {
    const auto& [take, width] = *static_cast<decltype(receiver)*>(user);
    take({static_cast<const std::byte*>(staging), count * width});
    return true;
  };
  matrices::read(source,
                 Sink({source.type().code(), BELAY_ROW_MAJOR, source.count(), 0, nullptr, drain, &receiver, 0}));
}

void require_distinct_names(const std::vector<NamedMatrix>& sources) {
  std::set<std::string_view> taken{safetensors::kMetadataKey};
  for (const NamedMatrix& source : sources) {
    const std::string& name = source.name;
    if (utf8proc_decompose(reinterpret_cast<const uint8_t*>(name.data()), std::ssize(name), nullptr, 0, {}) < 0) {
      fail(BELAY_ERROR_ARGUMENT, "the name {} is not valid UTF-8", safetensors::excerpt(name));
    }
    if (!taken.insert(name).second) {
      fail(BELAY_ERROR_ARGUMENT, "the name {} is {}", safetensors::excerpt(name),
           name == safetensors::kMetadataKey ? "reserved by the safetensors format" : "given twice");
    }
  }
}

}  // namespace

void save_matrix(const View& source, const std::string& path) {
  if (path.ends_with(".safetensors")) {
    save_matrices({{"matrix", source}}, path);
    return;
  }
  if (!path.ends_with(".npy")) {
    fail(BELAY_ERROR_ARGUMENT, "\"{}\" must end in .npy or .safetensors, which chooses the format", path);
  }
  const std::string header = npy::header_for(source.type(), source.rows(), source.columns());
  system::ReplacementFile file(path);
  uint64_t size = 0;
  const auto append = [&](std::span<const std::byte> bytes) {
    file.write(size, bytes);
    size += bytes.size();
  };
  append(std::as_bytes(std::span(header)));
  read_in_order(source, append);
  file.commit();
}

void save_matrices(std::vector<NamedMatrix> sources, const std::string& path) {
  if (path.ends_with(".npy") || path.ends_with(".npz")) {
    fail(BELAY_ERROR_ARGUMENT,
         "named matrices are saved as safetensors, but \"{}\" has a NumPy extension; use .safetensors", path);
  }
  require_distinct_names(sources);
  // The widest come first, so that each is aligned for a reader that maps the file.
  std::ranges::stable_sort(sources, std::greater(),
                           [](const NamedMatrix& source) { return source.matrix.type().bytes(); });
  safetensors::Writer writer(path, {});
  for (const auto& [name, matrix] : sources) {
    writer.declare(name, names_of(matrix.type()).safetensors, {matrix.rows(), matrix.columns()},
                   matrix.count() * matrix.type().bytes());
  }
  for (const NamedMatrix& source : sources) {
    read_in_order(source.matrix, [&](std::span<const std::byte> bytes) { writer.append(bytes); });
  }
  writer.commit();
}

}  // namespace belay::files
