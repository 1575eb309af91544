#pragma once

#include <memory>

#include "core/command.h"

namespace belay {

class Stream;
namespace profiling {
class Profiler;
}

// Gives one submission's commands to its stream's queue. The caller holds the submit lock.
class CommandRunner {
 public:
  explicit CommandRunner(Stream& stream);

  void run(const Command& command) const;

  // For std::visit. These do not time the command.
  void operator()(const commands::Zero& zero) const;
  void operator()(const commands::Copy& copy) const;
  void operator()(const commands::Launch& launch) const;
  void operator()(const commands::LibraryCall& library) const;
  void operator()(const commands::HostLoop& loop) const;
  void operator()(const commands::Steps& steps) const;
  void operator()(const commands::Repeat& repeat) const;

 private:
  CommandRunner(Stream& stream, std::shared_ptr<profiling::Profiler> profiler);

  Stream& stream_;
  std::shared_ptr<profiling::Profiler> profiler_;  // mostly null
};

}  // namespace belay
