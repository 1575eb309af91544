// The fake's one instance, and call(), through which every driver function reaches it.
#include "backends/cuda/fake/control.h"

#include <cstdlib>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "backends/cuda/fake/machine.h"
#include "backends/cuda/fake/misuse.h"

namespace belay::fake {
namespace {

constexpr uint64_t kForeignContext = 0xf00;
constexpr uint64_t kFirstPrimaryContext = 0x1000;

struct State {
  Machine machine;
  Counts calls;
  Counts launches;
  std::optional<Failure> failure;
  std::string failed_function;
  CUresult fault = CUDA_SUCCESS;
};

std::vector<Card> visible_cards() {
  const char* const visible = std::getenv("CUDA_VISIBLE_DEVICES");  // NOLINT(concurrency-mt-unsafe): nothing sets it
  if (simulated_card() && visible != nullptr && *visible == '\0') {
    return {};
  }
  return {simulated_card().value_or(Card{})};
}

struct World {
  std::mutex mutex;
  std::vector<Card> cards = visible_cards();
  std::map<std::thread::id, std::vector<CUcontext>> stacks;
  State state;
};

// Never destroyed, like a real driver's state while other threads still call it.
World& world() {
  static auto* const instance = new World;
  return *instance;
}

template <class Action>
auto locked(const Action& action) {
  const std::lock_guard lock(world().mutex);
  return action(world().state);
}

CUresult requested_failure(State& state, const char* function, Role role) {
  std::optional<Failure>& failure = state.failure;
  if (!failure || failure->times == 0 ||
      (failure->function.empty() ? role == Role::kContextStack : failure->function != function)) {
    return CUDA_SUCCESS;
  }
  if (failure->nth > 1) {
    --failure->nth;
    return CUDA_SUCCESS;
  }
  --failure->times;
  state.failed_function = function;
  if (failure->sticky) {
    state.fault = failure->result;
  }
  if (role == Role::kWait) {
    state.machine.note_failed_wait();
  }
  return failure->result;
}

}  // namespace

CUresult call(const char* function, Role role, const std::function<CUresult()>& body) {
  return locked([&](State& state) {
    ++state.calls[function];
    try {
      if (role != Role::kContextStack && role != Role::kInspect) {
        require(!context_stack().empty() && id_of(context_stack().back()) >= kFirstPrimaryContext,
                "no primary context is current");
      }
      if (role != Role::kContextStack && state.fault != CUDA_SUCCESS) {
        return state.fault;
      }
      const CUresult failure = requested_failure(state, function, role);
      if (failure == CUDA_SUCCESS) {
        const CUresult result = body();
        return role == Role::kWait && state.fault != CUDA_SUCCESS ? state.fault : result;
      }
      if (role == Role::kRelease) {
        body();
      }
      return failure;
    } catch (const Misuse& misuse) {
      state.machine.note_problem(std::string(function) + ": " + misuse.what());
      return CUDA_ERROR_INVALID_VALUE;
    }
  });
}

Machine& machine() { return world().state.machine; }
void note_launch(const std::string& symbol) { ++world().state.launches[symbol]; }
void note_fault(CUresult result) { world().state.fault = result; }
const std::vector<Card>& cards() { return world().cards; }

CUcontext primary_context(CUdevice device) {
  return handle_for<CUcontext>(kFirstPrimaryContext + static_cast<uint64_t>(device));
}
const Card& current_card() { return cards().at(id_of(context_stack().back()) - kFirstPrimaryContext); }
CUcontext foreign_context() { return handle_for<CUcontext>(kForeignContext); }

std::vector<CUcontext>& context_stack() {
  // By thread, but not thread_local, which would be gone when a handler calls at exit.
  return world().stacks[std::this_thread::get_id()];
}

void install(std::vector<Card> cards) {
  locked([&](State&) { world().cards = std::move(cards); });
}

void set_capacity(uint64_t bytes) {
  locked([&](State& state) { state.machine.set_capacity(bytes); });
}

void fail(Failure failure) {
  locked([&](State& state) { state.failure = std::move(failure); });
}

std::string stop_failing() {
  return locked([](State& state) {
    state.failure.reset();
    return std::exchange(state.failed_function, {});
  });
}

void fault_now(CUresult result) {
  locked([&](State& state) { state.fault = result; });
}

Counts take_calls() {
  return locked([](State& state) { return std::exchange(state.calls, {}); });
}

Counts take_launches() {
  return locked([](State& state) { return std::exchange(state.launches, {}); });
}

uint64_t take_copied_bytes() {
  return locked([](State& state) { return state.machine.take_copied_bytes(); });
}

Counts live_resources() {
  return locked([](State& state) { return state.machine.live(); });
}

Counts peak_resources() {
  return locked([](State& state) { return state.machine.peak(); });
}

uint64_t queued_work() {
  return locked([](State& state) { return state.machine.queued_work(); });
}

std::vector<std::string> take_problems() {
  return locked([](State& state) { return state.machine.take_problems(); });
}

void reset() {
  locked([](State& state) { state = {}; });
}

}  // namespace belay::fake
