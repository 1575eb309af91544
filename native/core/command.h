// The things that a queue can be asked to do. A command is a value: it refers to nothing on its maker's stack, so it
// can run later, and again. The Work that holds it keeps alive the memory that it points to.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/basics.h"
#include "belay/profile.h"

namespace belay {

class Allocation;
class Queue;
class ThreadPool;
class Work;

// Code that a back end can launch. Each back end derives its own.
class Kernel : Immovable {
 public:
  explicit Kernel(std::string name) : name_(std::move(name)) {}
  virtual ~Kernel() = default;

  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  std::string name_;
};

// Any launch that fits the device.
struct Grid {
  std::array<uint32_t, 3> blocks;
  std::array<uint32_t, 3> threads;
  size_t shared_bytes;
  bool is_cooperative;

  [[nodiscard]] uint64_t block_count() const { return uint64_t{blocks[0]} * blocks[1] * blocks[2]; }
  [[nodiscard]] uint64_t block_threads() const { return uint64_t{threads[0]} * threads[1] * threads[2]; }
};

// How a command appears in a profile.
struct Activity {
  belay_activity kind = BELAY_ACTIVITY_LAUNCH;
  std::string_view name{};  // empty for the name of the call that it is part of
  uint64_t bytes = 0;
};

namespace commands {

struct Zero {
  std::byte* target;
  size_t bytes;
};

// Within device memory, or between that and staging memory.
struct Copy {
  std::byte* target;
  const std::byte* source;
  size_t bytes;
  belay_activity direction = BELAY_ACTIVITY_COPY;
};

struct Launch {
  std::shared_ptr<const Kernel> kernel;
  Grid grid;
  void** parameters;  // the address of each one's value; see Work::copy_of
};

// Lets a library add to the queue: cuBLAS a product, or the driver an event. A replay may run it on another queue than
// the one it was made for, so it takes the library's handle from the queue that it is given. See Work::prepare_queue.
struct LibraryCall {
  std::function<void(Queue&)> call;
  bool only_orders = false;  // and so is left out of a profile
};

// Computes on the host. Only for a back end whose memory is the host's.
struct HostLoop {
  std::function<void(ThreadPool&)> run;
  Activity activity{};
};

// Makes the commands of each step as its turn comes. See Work::add_steps.
struct Steps {
  uint64_t begin;
  uint64_t end;
  std::function<void(Work&, uint64_t)> add_step;
  std::vector<Allocation*> temporaries;  // all that a step may take
  bool is_interruptible;                 // between steps
};

struct Repeat;

}  // namespace commands

using Command = std::variant<commands::Zero, commands::Copy, commands::Launch, commands::LibraryCall,
                             commands::HostLoop, commands::Steps, commands::Repeat>;

// Runs a recording's commands `times` times. It may be interrupted between iterations.
struct commands::Repeat {
  const std::vector<Command>* commands;
  uint64_t times;
  const Command* after_failure = nullptr;  // completes the report of a fault, if the replay is cut short
};

}  // namespace belay
