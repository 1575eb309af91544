#include "families/networks/network.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "backends/cpu/strided_copy.h"
#include "base/error.h"
#include "core/transfer.h"
#include "families/networks/engine.h"

namespace belay::networks {
namespace {

bool needs_transposing(const Part& part, const HostArray& host) {
  return host.is_column_major() && part.rows > 1 && part.columns > 1;
}

// A host array for one part, read in the part's row-major order. Networks are mostly small, so transposing a
// column-major one on the host is cheaper than a launch.
class PartSource {
 public:
  PartSource(const Part& part, const Source& source) : part_(part), source_(source) { part.require_fit(source); }

  [[nodiscard]] const Part& part() const { return part_; }

  // Pieces must be asked for in order, by one thread.
  void copy_to(std::byte* target, size_t offset, size_t bytes) {
    if (!needs_transposing(part_, source_)) {
      source_.copy_to(target, offset, bytes);
    } else if (bytes == part_.bytes().size()) {
      transpose_to(reinterpret_cast<float*>(target));
    } else {
      if (offset == 0) {
        row_major_ = std::make_unique_for_overwrite<float[]>(part_.count());
        transpose_to(row_major_.get());
      }
      std::memcpy(target, row_major_.get() + offset / sizeof(float), bytes);
    }
  }

 private:
  void transpose_to(float* target) const {
    const auto columns = std::make_unique_for_overwrite<float[]>(part_.count());
    source_.copy_to(reinterpret_cast<std::byte*>(columns.get()), 0, part_.bytes().size());
    cpu::copy_strided<float>({target, part_.columns, 1}, {columns.get(), 1, part_.rows}, part_.rows, part_.columns);
  }

  Part part_;
  Source source_;
  std::unique_ptr<float[]> row_major_;  // for a part that spans pieces
};

// Uploads `range` of a network in one transfer: the sources, which are in the order they lie in, and zeros between.
void upload_parts(Stream& stream, const Network& network, ByteRange range, std::span<PartSource> sources) {
  const auto fill = [&](std::byte* piece, size_t offset, size_t bytes) {
    const size_t begin = range.begin + offset;
    size_t done = 0;
    for (PartSource& source : sources) {
      const ByteRange own = source.part().bytes();
      if (own.overlaps({begin, begin + bytes})) {
        const size_t from = std::max(own.begin, begin) - begin;
        std::memset(piece + done, 0, from - done);
        done = std::min(own.end - begin, bytes);
        source.copy_to(piece + from, begin + from - own.begin, done - from);
      }
    }
    std::memset(piece + done, 0, bytes - done);
  };
  upload(stream, *network.memory(), network.in_memory(range), fill, false);
}

std::vector<PartSource> in_memory_order(const Shape& shape, std::span<const belay_part_source> parts) {
  std::vector<PartSource> sources;
  for (const belay_part_source& given : parts) {
    const Part part = shape.part(given.part);
    const auto place =
        std::ranges::lower_bound(sources, part.offset, {}, [](const auto& s) { return s.part().offset; });
    for (const PartSource& other : sources) {
      if (other.part().id == part.id) {
        fail(BELAY_ERROR_ARGUMENT, "{} is given twice", part.name);
      }
      if (other.part().bytes().overlaps(part.bytes())) {
        fail(BELAY_ERROR_ARGUMENT, "{} and {} are both given, but overlap", other.part().name, part.name);
      }
    }
    sources.emplace(place, part, Source(given.source));
  }
  return sources;
}

}  // namespace

Network::Network(Stream& stream, const Shape& shape, std::span<const belay_part_source> parts) : shape_(shape) {
  std::vector<PartSource> sources = in_memory_order(shape, parts);
  memory_ = Allocation::on_device(stream, shape.layout().size() * sizeof(float), purposes::kNetwork);
  if (!sources.empty()) {
    upload_parts(stream, *this, {0, memory_->bytes()}, sources);
  }
}

void Network::write(Stream& stream, belay_network_part id, const Source& source) const {
  PartSource part(shape_.part(id), source);
  upload_parts(stream, *this, part.part().bytes(), {&part, 1});
}

void Network::read(belay_network_part id, const Sink& sink) const {
  const Part part = shape_.part(id);
  part.require_fit(sink);
  const ByteRange range = in_memory(part.bytes());
  const ReadingStream reading(*memory_, range);
  if (!needs_transposing(part, sink)) {
    const auto drain = [&](const std::byte* piece, size_t offset, size_t bytes) {
      sink.copy_from(piece, offset, bytes);
    };
    download(reading.get(), *memory_, range, drain, sink.is_concurrent());
    return;
  }
  std::vector<float> rows(part.count());
  std::vector<float> columns(part.count());
  download(reading.get(), *memory_, range, rows.data());
  cpu::copy_strided<float>({columns.data(), part.rows, 1}, {rows.data(), 1, part.columns}, part.columns, part.rows);
  sink.copy_from(reinterpret_cast<const std::byte*>(columns.data()), 0, part.bytes().size());
}

void Network::reset(Work& work) const {
  const kernels::NetworkLayout& layout = shape_.layout();
  work.zero(*memory_, in_memory({layout.hidden_state() * sizeof(float), layout.size() * sizeof(float)}));
}

// The input and output stay in staging memory, where the step reaches them directly: one launch, and no copy to queue.
void Network::step(Stream& stream, const Source& input, const Sink& output) const {
  const kernels::NetworkLayout& layout = shape_.layout();
  input.require_fit({"the network's input", ElementType(BELAY_F32), layout.inputs, 1, true});
  output.require_fit({"the network's output", ElementType(BELAY_F32), layout.outputs, 1, true});

  const size_t input_bytes = layout.inputs * sizeof(float);
  const size_t output_bytes = layout.outputs * sizeof(float);
  const auto staging = Allocation::for_staging(stream, input_bytes + output_bytes);
  input.copy_to(staging->address(), 0, input_bytes);
  Work work(stream);
  engine_for<Engine>(work).step(work, {*this, *staging});
  const Ticket ticket = work.submit();
  past_retrying([&] { stream.wait(ticket); });
  staging->require_unpoisoned({0, staging->bytes()});
  output.copy_from(staging->address() + input_bytes, 0, output_bytes);
}

}  // namespace belay::networks
