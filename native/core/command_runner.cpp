#include "core/command_runner.h"

#include <optional>
#include <utility>
#include <variant>

#include "base/error.h"
#include "core/context.h"
#include "core/interruption.h"
#include "core/profiling/spans.h"
#include "core/work.h"

namespace belay {
namespace {

// None for a command that is not timed. Steps are timed one by one, and a replay as a whole.
struct ActivityOf {
  using Result = std::optional<Activity>;

  Result operator()(const commands::Zero& zero) const { return Activity{BELAY_ACTIVITY_ZERO, {}, zero.bytes}; }
  Result operator()(const commands::Copy& copy) const { return Activity{copy.direction, {}, copy.bytes}; }
  Result operator()(const commands::Launch& launch) const { return Activity{.name = launch.kernel->name()}; }
  Result operator()(const commands::LibraryCall& call) const { return call.only_orders ? Result() : Activity{}; }
  Result operator()(const commands::HostLoop& loop) const { return loop.activity; }
  Result operator()(const commands::Steps& /*steps*/) const { return std::nullopt; }
  Result operator()(const commands::Repeat& repeat) const { return repeat.times == 0 ? Result() : Activity{}; }
};

}  // namespace

CommandRunner::CommandRunner(Stream& stream) : CommandRunner(stream, stream.context().profiler().get()) {}

CommandRunner::CommandRunner(Stream& stream, std::shared_ptr<profiling::Profiler> profiler)
    : stream_(stream), profiler_(std::move(profiler)) {}

void CommandRunner::run(const Command& command) const {
  const char* const call = profiler_ ? profiling::CallSpan::current_name() : nullptr;
  if (const std::optional<Activity> activity = call != nullptr ? std::visit(ActivityOf{}, command) : std::nullopt) {
    profiler_->time_command(stream_.queue(), *activity, call,
                            [&] { std::visit(CommandRunner(stream_, nullptr), command); });
  } else {
    std::visit(*this, command);
  }
}

void CommandRunner::operator()(const commands::Zero& zero) const { stream_.queue().zero(zero.target, zero.bytes); }
void CommandRunner::operator()(const commands::Launch& launch) const { stream_.queue().launch(launch); }
void CommandRunner::operator()(const commands::LibraryCall& library) const { library.call(stream_.queue()); }
void CommandRunner::operator()(const commands::HostLoop& loop) const { loop.run(stream_.context().threads()); }

void CommandRunner::operator()(const commands::Copy& copy) const {
  stream_.queue().copy(copy.target, copy.source, copy.bytes);
}

void CommandRunner::operator()(const commands::Steps& steps) const {
  for (uint64_t index = steps.begin; index < steps.end; ++index) {
    if (steps.is_interruptible) {
      Interruption::check();
    }
    Work step(stream_, steps);
    steps.add_step(step, index);
    for (const Command& own : step.commands()) {
      run(own);
    }
  }
}

void CommandRunner::operator()(const commands::Repeat& repeat) const {
  try {
    for (uint64_t turn = 0; turn < repeat.times; ++turn) {
      Interruption::check();
      for (const Command& own : *repeat.commands) {
        run(own);
      }
    }
  } catch (...) {
    if (repeat.after_failure != nullptr) {
      const Interruption::Redirect uninterrupted(nullptr);
      ignoring_failure([&] { run(*repeat.after_failure); });
    }
    throw;
  }
}

}  // namespace belay
