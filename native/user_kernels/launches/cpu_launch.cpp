#include <algorithm>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "core/context.h"
#include "user_kernels/interpreter/heap.h"
#include "user_kernels/interpreter/interpreter.h"
#include "user_kernels/launches/fault_report.h"
#include "user_kernels/launches/grid.h"
#include "user_kernels/launches/launch.h"

namespace belay::launches {
namespace {

// Holds the report's text, since the interpreter knows more about a fault than a FaultSlot can hold. A recorded launch
// may fault again before its report is read; the first report is kept, since that fault is the cause.
class FirstReport {
 public:
  void set(std::string text) {
    const std::lock_guard lock(mutex_);
    if (!is_unread_) {
      text_ = std::move(text);
      is_unread_ = true;
    }
  }

  std::string get() {
    const std::lock_guard lock(mutex_);
    is_unread_ = false;
    return text_;
  }

 private:
  std::mutex mutex_;
  std::string text_;
  bool is_unread_ = false;
};

}  // namespace

void launch_on_cpu(Work& work, const Module& module, size_t kernel, const belay_grid& grid, BoundArguments& bound) {
  constexpr cuda::Gpu::Limits kLimits{
      {INT32_MAX, UINT16_MAX, UINT16_MAX}, {1024, 1024, 64}, interpreter::kMaxSharedBytes};
  const InterpretedCode& code = module.interpreted();
  const interpreter::Kernel& lowered = *code.kernel(kernel);
  const std::string& name = module.kernel(kernel).name;
  const uint64_t max_threads = std::min<uint64_t>(largest_block(module.registers(kernel)),
                                                  lowered.max_threads != 0 ? lowered.max_threads : UINT64_MAX);
  const Grid fitted =
      fit_grid(grid, {work.context().backend().device().id, kLimits, name, max_threads, lowered.static_shared_bytes});
  if (fitted.block_count() == 0) {
    return;
  }
  if (fitted.is_cooperative) {
    require_resident(fitted, interpreter::resident_blocks(lowered, fitted), name);
  }
  if (lowered.allocates) {
    interpreter::Heap::instance().prepare();
  }

  const auto first = std::make_shared<FirstReport>();
  const kernels::FaultSlot slot = work.check_for_fault([first](const kernels::FaultData&) { return first->get(); });
  const interpreter::Launch launch{lowered,
                                   fitted,
                                   {work.copy_of<void*>(bound.parameters), bound.parameters.size()},
                                   {work.copy_of<checks::Region>(bound.regions), bound.regions.size()},
                                   code.variables(work.stream()),
                                   code.checks_races(),
                                   module.time_limit()};
  const bool lacks_cooperation = !fitted.is_cooperative && lowered.syncs_grid();
  const auto run = [=, launched = Launched{module.image(), kernel, module.plan(kernel), std::move(bound.labels),
                                           module.time_limit(), lacks_cooperation}](ThreadPool& threads) {
    if (*slot.stop_word != 0) {
      return;
    }
    if (const std::optional<checks::Fault> found = interpreter::run(launch, threads).fault) {
      first->set(report(*found, launched));
      *slot.stop_word = 1;
      slot.data->words[0] = 1;
    }
  };
  work.add({}, commands::HostLoop{run, {.name = name}});
}

}  // namespace belay::launches
