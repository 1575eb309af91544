// However many networks there are, their memory is one range, and so moves in one transfer. Each piece of that transfer
// goes straight to or from its places in the file, so the host never holds more than the pieces under way.
#include "families/networks/saving.h"

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "base/error.h"
#include "core/context.h"
#include "core/transfer.h"
#include "families/networks/file_format.h"
#include "system/file.h"

namespace belay::networks {
namespace {

using safetensors::StoredFloats;
using StoredPartsView = std::span<const std::optional<StoredFloats>>;

// Says which bytes of a range of memory a file holds, and where. The rest is scratch, padding, or parts that it lacks.
class Placement {
 public:
  explicit Placement(ByteRange memory) : memory_(memory) {}

  // Networks must come in the order they lie in. `stored` starts with this one's parts, and loses them.
  void add(const Network& network, StoredPartsView& stored) {
    for (const Part& part : network.shape().parts()) {
      const ByteRange own = network.in_memory(part.bytes());
      if (const std::optional<StoredFloats>& place = stored.front()) {
        add({{own.begin - memory_.begin, own.end - memory_.begin}, *place});
      }
      stored = stored.subspan(1);
    }
  }

  // Calls visit(bytes, their place in the file) for all that is stored of a piece of the range, in order.
  template <class Byte, class Visit>
  void for_each_stretch(std::span<Byte> piece, size_t offset, const Visit& visit) const {
    const size_t piece_end = offset + piece.size();
    auto stretch = std::ranges::upper_bound(stretches_, offset, {}, [](const Stretch& s) { return s.memory.end; });
    for (; stretch != stretches_.end() && stretch->memory.begin < piece_end; ++stretch) {
      const size_t begin = std::max(stretch->memory.begin, offset);
      const size_t end = std::min(stretch->memory.end, piece_end);
      visit(piece.subspan(begin - offset, end - begin), stretch->place_of(begin));
    }
  }

 private:
  struct Stretch {
    ByteRange memory;  // from the start of the range
    StoredFloats start;

    [[nodiscard]] StoredFloats place_of(size_t byte) const {
      return start.after((byte - memory.begin) / sizeof(float));
    }
  };

  // In Belay's own files, a network's parts join into one stretch.
  void add(Stretch next) {
    if (!stretches_.empty()) {
      Stretch& last = stretches_.back();
      if (last.memory.end == next.memory.begin && last.place_of(last.memory.end) == next.start) {
        last.memory.end = next.memory.end;
        return;
      }
    }
    stretches_.push_back(next);
  }

  ByteRange memory_;
  std::vector<Stretch> stretches_;
};

Placement placement_of(const Network& network, StoredPartsView parts) {
  Placement placement(network.access(Access::kRead).range);
  placement.add(network, parts);
  return placement;
}

Placement placement_of(const Population& population, StoredPartsView parts) {
  Placement placement(population.access(Access::kRead).range);
  for (size_t index = 0; index < population.size(); ++index) {
    placement.add(population.network(index), parts);
  }
  return placement;
}

std::shared_ptr<Allocation> try_to_allocate(Stream& stream, size_t bytes) {
  try {
    return Allocation::on_device(stream, bytes, purposes::kTemporary);
  } catch (const Error& error) {
    if (error.code() != BELAY_ERROR_OUT_OF_MEMORY) {
      throw;
    }
    return nullptr;
  }
}

// Downloads a consistent snapshot. A download from a GPU is many submissions, and another thread's step could run
// between two of them, so this first copies on the device, which is one submission. A download on the CPU is one
// already. If there is no memory for the copy it downloads directly, since a save should not fail for that. The pieces
// arrive in order.
void download_one_moment(const Access& source, Drain drain) {
  const ReadingStream reading(*source.allocation, source.range);
  Stream& stream = reading.get();
  const auto copy = stream.context().is_host() ? nullptr : try_to_allocate(stream, source.range.size());
  if (!copy) {
    download(stream, *source.allocation, source.range, drain, false);
    return;
  }
  Work work(stream);
  work.add({source, copy->whole(Access::kOverwrite)},
           commands::Copy{copy->address(), source.allocation->address() + source.range.begin, copy->bytes()});
  work.submit();
  download(stream, *copy, {0, copy->bytes()}, drain, false);
}

template <class Saved>
void write_file(const Saved& saved, file_format::Kind kind, std::span<const Shape> shapes, const std::string& path) {
  safetensors::Writer writer(path, file_format::metadata_for(kind, shapes));
  const Placement placement = placement_of(saved, file_format::declare_parts(writer, kind, shapes));
  download_one_moment(saved.access(Access::kRead), [&](const std::byte* piece, size_t offset, size_t bytes) {
    placement.for_each_stretch(std::span(piece, bytes), offset,
                               [&](std::span<const std::byte> stored, StoredFloats) { writer.append(stored); });
  });
  writer.commit();
}

template <class Loaded>
void read_file(Stream& stream, const Loaded& loaded, const system::InputFile& file, StoredPartsView parts) {
  const Placement placement = placement_of(loaded, parts);
  const auto fill = [&](std::byte* piece, size_t offset, size_t bytes) {
    std::byte* filled = piece;
    placement.for_each_stretch(std::span(piece, bytes), offset, [&](std::span<std::byte> stored, StoredFloats place) {
      std::fill(filled, stored.data(), std::byte{0});
      safetensors::read_floats(file, place, {reinterpret_cast<float*>(stored.data()), stored.size() / sizeof(float)});
      filled = stored.data() + stored.size();
    });
    std::fill(filled, piece + bytes, std::byte{0});
  };
  const Access target = loaded.access(Access::kOverwrite);
  upload(stream, *target.allocation, target.range, fill, true);
}

}  // namespace

void save(const Network& network, const std::string& path) {
  write_file(network, file_format::Kind::kNetwork, {&network.shape(), 1}, path);
}

void save(const Population& population, const std::string& path) {
  write_file(population, file_format::Kind::kPopulation, population.shapes(), path);
}

Network load_network(Stream& stream, const std::string& path) {
  const system::InputFile file(path);
  const file_format::Contents contents = file_format::inspect(file, file_format::Kind::kNetwork);
  Network network(stream, contents.shapes.front(), {});
  read_file(stream, network, file, contents.parts);
  return network;
}

Population load_population(Stream& stream, const std::string& path) {
  const system::InputFile file(path);
  file_format::Contents contents = file_format::inspect(file, file_format::Kind::kPopulation);
  Population population(stream, std::move(contents.shapes));
  read_file(stream, population, file, contents.parts);
  return population;
}

}  // namespace belay::networks
