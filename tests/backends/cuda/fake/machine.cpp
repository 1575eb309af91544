#include "backends/cuda/fake/machine.h"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <utility>

#include "backends/cuda/fake/misuse.h"

namespace belay::fake {
namespace {

constexpr const char* kStream = "stream";
constexpr const char* kEvent = "event";
constexpr const char* kGraph = "graph";
constexpr const char* kBlasHandle = "cuBLAS handle";

const char* kind_of(Place place) { return place == Place::kDevice ? "device memory" : "pinned memory"; }

}  // namespace

uint64_t Machine::allocate(Place place, size_t bytes) {
  if (place == Place::kDevice && !reserve(bytes)) {
    return 0;
  }
  const uint64_t address = memory_.allocate(place, bytes, context_stack().back());
  add_resource(kind_of(place));
  return address;
}

// A real driver waits for the whole device here, which CUDA does not promise. To rely on that is a problem, except
// after a wait has failed: the only other choice then is to leak.
void Machine::free(Place place, uint64_t address) {
  const std::shared_ptr<Block> block = memory_.free(place, address);
  used_bytes_ -= place == Place::kDevice ? block->bytes.size() : 0;
  remove_resource(kind_of(place));
  for (const Use& use : block->uses) {
    if (!schedule_.finished().covers(use.moment) && !a_wait_failed_) {
      note_problem("memory is freed before " + use.work + " has used it");
    }
  }
}

uint64_t Machine::create_stream() { return create(streams_, kStream); }
uint64_t Machine::create_event() { return create(events_, kEvent); }
uint64_t Machine::create_blas_handle() { return reserve(kBlasHandleBytes) ? create(blas_handles_, kBlasHandle) : 0; }

uint64_t Machine::create_graph() { return create(graphs_, kGraph); }

void Machine::destroy_graph(const void* graph) { destroy(graphs_, graph, kGraph); }
void Machine::destroy_stream(CUstream stream) { destroy(streams_, stream, kStream); }
void Machine::destroy_event(CUevent event) { destroy(events_, event, kEvent); }
void Machine::destroy_blas_handle(const void* handle) {
  destroy(blas_handles_, handle, kBlasHandle);
  used_bytes_ -= kBlasHandleBytes;
}

Clock& Machine::clock_of(CUstream stream) {
  return stream == CU_STREAM_LEGACY ? default_stream_ : find(streams_, stream);
}

CUcontext Machine::context_of(CUstream stream) const {
  const auto entry = streams_.find(id_of(stream));
  require(entry != streams_.end(), "a stream that is null or destroyed");
  return entry->second.context;
}

Clock& Machine::clock_of(CUevent event) { return find(events_, event); }
BlasHandle& Machine::blas_handle(const void* handle) { return find(blas_handles_, handle); }
Graph& Machine::graph(const void* handle) { return find(graphs_, handle); }

void Machine::enqueue(CUstream stream, const std::string& name, const std::vector<Access>& accesses, Work work) {
  std::vector<std::shared_ptr<std::byte>> held(accesses.size());
  std::ranges::transform(accesses, held.begin(), [&](const Access& access) { return memory_.resolve(access.region); });

  Clock& clock = clock_of(stream);
  const Clock after = clock;
  const Moment moment = clock.tick(id_of(stream));
  const std::string title = name + " on stream " + std::to_string(moment.stream);
  for (const Access& access : accesses) {
    if (access.region.empty()) {
      continue;
    }
    for (const std::string& other : memory_.races(access, clock, schedule_.finished())) {
      note_problem(std::string(title).append(" races with ").append(other));
    }
    memory_.record({access, moment, title}, schedule_.finished());
  }

  schedule_.add(moment, after, [held = std::move(held), work = std::move(work)] {
    std::vector<std::byte*> bytes(held.size());
    std::ranges::transform(held, bytes.begin(), [](const auto& first) { return first.get(); });
    work(bytes);
  });
}

void Machine::note_problem(std::string problem) {
  if (simulated_card()) {
    std::cerr << "the fake driver found a problem: " << problem << '\n';
    std::abort();
  }
  problems_.push_back(std::move(problem));
}

std::vector<std::string> Machine::take_problems() { return std::exchange(problems_, {}); }

template <class State>
uint64_t Machine::create(Table<State>& table, const char* kind) {
  table[++last_id_] = {context_stack().back(), State{}};
  add_resource(kind);
  return last_id_;
}

template <class State>
void Machine::destroy(Table<State>& table, const void* handle, const char* kind) {
  find(table, handle);
  table.erase(id_of(handle));
  remove_resource(kind);
}

template <class State>
State& Machine::find(Table<State>& table, const void* handle) {
  const auto entry = table.find(id_of(handle));
  require(entry != table.end(), "a handle that is null, destroyed or of another kind");
  require(entry->second.context == context_stack().back(), "a handle of a context that is not current");
  return entry->second.state;
}

bool Machine::reserve(uint64_t bytes) {
  const bool fits = used_bytes_ + bytes <= capacity_bytes_;
  used_bytes_ += fits ? bytes : 0;
  return fits;
}

void Machine::add_resource(const char* kind) { peak_[kind] = std::max(peak_[kind], ++live_[kind]); }

void Machine::remove_resource(const char* kind) {
  if (--live_[kind] == 0) {
    live_.erase(kind);
  }
}

}  // namespace belay::fake
