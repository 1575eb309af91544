#include <algorithm>
#include <memory>
#include <optional>
#include <string>

#include "core/context.h"
#include "user_kernels/interpreter/heap.h"
#include "user_kernels/interpreter/interpreter.h"
#include "user_kernels/launches/fault_report.h"
#include "user_kernels/launches/grid.h"
#include "user_kernels/launches/launch.h"

namespace belay::launches {

void launch_on_cpu(Work& work, uint64_t reporter, const Module& module, size_t kernel, const belay_grid& grid,
                   BoundArguments& bound) {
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

  const auto fault = std::make_shared<std::optional<std::string>>();
  const interpreter::Launch launch{lowered,
                                   fitted,
                                   {work.copy_of<void*>(bound.parameters), bound.parameters.size()},
                                   {work.copy_of<checks::Region>(bound.regions), bound.regions.size()},
                                   code.variables(work.stream()),
                                   code.checks_races()};
  const auto run = [=, image = module.image(), labels = std::move(bound.labels)](ThreadPool& threads) {
    if (const std::optional<checks::Fault> found = interpreter::run(launch, threads).fault) {
      *fault = report(*found, *image, kernel, labels);
    }
  };
  work.add({}, commands::HostLoop{run});
  work.submit(FaultCheck{reporter, [fault] { return *fault; }});
  work.stream().inspect_finished();
}

}  // namespace belay::launches
