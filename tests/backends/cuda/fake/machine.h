// What lies behind the fake libraries' functions.
#pragma once

#include <cuda.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "backends/cuda/fake/clock.h"
#include "backends/cuda/fake/control.h"
#include "backends/cuda/fake/memory.h"
#include "backends/cuda/fake/schedule.h"

namespace belay::fake {

enum class Role : uint8_t {
  kContextStack,  // works on any thread, whatever has happened to the device
  kInspect,       // needs no context
  kWork,          // needs a primary context to be current
  kWait,          // the same
  kRelease,       // the same, and takes effect even when it is made to fail
};

// Every function's way in: counts the call, checks the thread's context, fails on request, and else runs `body` under
// the one lock. Nothing below may be used outside a body.
CUresult call(const char* function, Role role, const std::function<CUresult()>& body);

const std::vector<Card>& cards();
const Card& current_card();
CUcontext primary_context(CUdevice device);
std::vector<CUcontext>& context_stack();

struct BlasHandle {
  CUstream stream = nullptr;
  bool is_pedantic = false;
};

// Streams, events, graphs and cuBLAS handles are numbers that are never reused.
template <class Handle>
Handle handle_for(uint64_t id) {
  return reinterpret_cast<Handle>(id);
}
inline uint64_t id_of(const void* handle) { return reinterpret_cast<uint64_t>(handle); }

// Something that a stream can be given, any number of times.
using Task = std::function<void(CUstream)>;

// Each of its tasks follows the one before.
using Graph = std::vector<Task>;

class Machine {
 public:
  // Gets the first byte of each of its accesses, in their order.
  using Work = std::function<void(const std::vector<std::byte*>&)>;

  // 0 if the device is full.
  uint64_t allocate(Place place, size_t bytes);
  void free(Place place, uint64_t address);

  uint64_t create_stream();
  uint64_t create_event();
  uint64_t create_blas_handle();  // 0 if the device is full
  uint64_t create_graph();
  void destroy_graph(const void* graph);
  void destroy_stream(CUstream stream);
  void destroy_event(CUevent event);
  void destroy_blas_handle(const void* handle);

  // All that comes before the end of a stream's work, or before an event.
  Clock& clock_of(CUstream stream);
  Clock& clock_of(CUevent event);
  [[nodiscard]] CUcontext context_of(CUstream stream) const;
  BlasHandle& blas_handle(const void* handle);
  Graph& graph(const void* handle);  // under construction, or executable

  void enqueue(CUstream stream, const std::string& name, const std::vector<Access>& accesses, Work work);
  void wait_for(const Clock& clock) { schedule_.run_to(clock); }
  [[nodiscard]] bool is_done(const Clock& clock) const { return schedule_.finished().covers(clock); }

  // Adds to the simulated time of the work that is running, which starts at a microsecond.
  void spend(double seconds) { schedule_.spend(seconds); }
  [[nodiscard]] double seconds_of(const Clock& clock) const { return schedule_.seconds_of(clock); }

  [[nodiscard]] const Memory& memory() const { return memory_; }

  void set_capacity(uint64_t bytes) { capacity_bytes_ = bytes; }
  void note_failed_wait() { a_wait_failed_ = true; }
  void note_copy(uint64_t bytes) { copied_bytes_ += bytes; }
  uint64_t take_copied_bytes() { return std::exchange(copied_bytes_, 0); }
  void note_problem(std::string problem);
  std::vector<std::string> take_problems();
  [[nodiscard]] const Counts& live() const { return live_; }
  [[nodiscard]] const Counts& peak() const { return peak_; }
  [[nodiscard]] size_t queued_work() const { return schedule_.size(); }

 private:
  // Something that belongs to the context in which it was made.
  template <class State>
  struct Owned {
    CUcontext context;
    State state;
  };
  template <class State>
  using Table = std::map<uint64_t, Owned<State>>;

  template <class State>
  uint64_t create(Table<State>& table, const char* kind);
  template <class State>
  void destroy(Table<State>& table, const void* handle, const char* kind);
  template <class State>
  static State& find(Table<State>& table, const void* handle);

  bool reserve(uint64_t bytes);
  void add_resource(const char* kind);
  void remove_resource(const char* kind);

  Memory memory_;
  Schedule schedule_;
  Table<Clock> streams_;
  Table<Clock> events_;
  Table<BlasHandle> blas_handles_;
  Table<Graph> graphs_;
  Clock default_stream_;
  uint64_t last_id_ = id_of(CU_STREAM_PER_THREAD);

  uint64_t capacity_bytes_ = simulated_card().value_or(Card{.memory_bytes = UINT64_MAX}).memory_bytes;
  uint64_t used_bytes_ = 0;
  uint64_t copied_bytes_ = 0;
  bool a_wait_failed_ = false;
  Counts live_;
  Counts peak_;
  std::vector<std::string> problems_;
};

Machine& machine();
void note_launch(const std::string& symbol);
void note_fault(CUresult result);  // every later call gives it

}  // namespace belay::fake
