// Marks what a thread is doing, for Belay's profiles and for NVIDIA's tools.
#pragma once

#include <memory>
#include <string>

#include "base/basics.h"
#include "core/profiling/nvtx.h"
#include "core/profiling/profiler.h"

namespace belay::profiling {

// Spans a function of the C API. That learns its context only as it goes, so it counts from its start toward the
// profile of the first context that it joins.
class CallSpan : Immovable {
 public:
  // What a thread is working for. It is empty unless some context had a profile running as the call began.
  struct Current {
    const char* name = nullptr;
    CallSpan* call = nullptr;  // null on a thread that only helps
  };

  // While this lives, this thread's commands count toward the call of that name, which may be null.
  class Helper : Immovable {
   public:
    explicit Helper(const char* name) { current() = {name, nullptr}; }
    ~Helper() { current() = {}; }
  };

  explicit CallSpan(const char* name) noexcept {
    nvtx::begin_range(name);
    if (Profiler::is_any_running()) {
      begin(name);
    }
  }

  ~CallSpan() {
    if (name_ != nullptr) {
      end();
    }
    nvtx::end_range();
  }

  static const char* current_name() { return current().name; }

  static void join(Context& context) {
    if (Profiler::is_any_running()) {
      join_profile(context);
    }
  }

 private:
  friend class CompileSpan;

  static Current& current();
  static void join_profile(Context& context);
  void begin(const char* name) noexcept;
  void end() noexcept;

  const char* name_ = nullptr;
  Current outer_;  // a callback may call Belay
  Clock::time_point start_;
  std::shared_ptr<Profiler> profiler_;
};

// Spans a compilation within a call.
class CompileSpan : Immovable {
 public:
  // `name` outlives this.
  explicit CompileSpan(const std::string& name) : name_(name) { nvtx::begin_range(name.c_str()); }
  ~CompileSpan();

 private:
  const std::string& name_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace belay::profiling
