#include <cstddef>
#include <cstring>

#include "backends/cuda/queue.h"
#include "base/error.h"
#include "core/context.h"
#include "core/transfer.h"
#include "user_kernels/checks/proofs/proof.h"
#include "user_kernels/launches/device_heap.h"
#include "user_kernels/launches/fault_report.h"
#include "user_kernels/launches/grid.h"
#include "user_kernels/launches/launch.h"

namespace belay::launches {
namespace {

static_assert(sizeof(checks::FaultRecord) <= sizeof(kernels::FaultData::words));
static_assert(checks::kGridWorkspaceBytes <= kernels::FaultSlot::kWorkspaceBytes);

// One of the forms of a kernel.
struct Entry {
  const LoadedCode* code;
  const LoadedKernel* loaded;
  const checks::KernelPlan* plan;  // null if it has no checks
};

// Prefers the proved form, if its proof holds and the grid fits. If the checks' extra registers keep a cooperative
// launch's blocks from all being resident, it falls back on code with fewer registers.
Entry choose_entry(const Stream& stream, const Module& module, size_t index, const Grid& grid,
                   const BoundArguments& bound) {
  const LoadedCode* code = &module.code();
  const auto fits = [&](const LoadedKernel& loaded) {
    return !grid.is_cooperative || grid.block_count() <= code->resident_blocks(loaded, grid);
  };
  if (const checks::ProvedForm* const proved = module.proved_form(index)) {
    const LoadedKernel& loaded = code->proved_kernel(index);
    if (grid.block_threads() <= loaded.max_threads && proved->proof->holds_for(grid, bound.parameters, bound.regions) &&
        fits(loaded)) {
      ++module.proved_launches(index);
      return {code, &loaded, proved->plan ? &*proved->plan : nullptr};
    }
  }
  if (!fits(code->kernel(index))) {
    code = &module.leanest_code(stream, index);
    require_resident(grid, code->resident_blocks(code->kernel(index), grid), module.kernel(index).name);
  }
  return {code, &code->kernel(index), module.plan(index)};
}

// By the time of a replay, another of the module's kernels may have allocated, and this one may be handed the pointer.
// So the heap's state is set up now.
void provide_heap_for_replays(Stream& stream, const Module& module, checks::Launch& launch) {
  for (size_t other = 0; other < module.image()->kernels().size(); ++other) {
    if (module.plan(other)->allocates) {
      provide_heap_and_stack(stream, *module.plan(other), launch);
    }
  }
}

void start_clock(Work& work, std::chrono::nanoseconds time_limit, kernels::FaultData* record, checks::Launch& launch) {
  Allocation& clock = work.temporary(checks::kClockBytes);
  work.zero(clock, {0, checks::kClockBytes});
  launch.clock = reinterpret_cast<uint64_t>(clock.address());
  launch.time_limit = static_cast<uint64_t>(time_limit.count());
  work.stop_on_interrupt(
      [record] { std::atomic_ref(reinterpret_cast<checks::FaultRecord*>(record)->is_interrupted).store(1); });
}

// Returns the hidden parameter.
std::vector<std::byte> prepare_checks(Work& work, const Module& module, size_t index, const checks::KernelPlan& plan,
                                      const Grid& grid, BoundArguments& bound) {
  Stream& stream = work.stream();
  const std::span<const checks::Region> regions = bound.regions;  // moving a vector leaves its elements in place

  // It holds the image, which owns the plan, and not the module, which would keep the context alive.
  auto describe = [launched = Launched{module.image(), index, &plan, std::move(bound.labels), module.time_limit(),
                                       plan.syncs_grid && !grid.is_cooperative},
                   kept = std::move(bound.regions)](const kernels::FaultData& data) -> std::optional<std::string> {
    checks::FaultRecord record;
    std::memcpy(static_cast<void*>(&record), std::data(data.words), sizeof record);
    const std::optional<checks::Fault> fault = checks::decode(record, *launched.plan, kept);
    return fault ? std::optional(report(*fault, launched)) : std::nullopt;
  };
  const kernels::FaultSlot slot = work.check_for_fault(std::move(describe));
  checks::Launch launch{.regions = regions,
                        .record = reinterpret_cast<uint64_t>(slot.data),
                        .stop_word = reinterpret_cast<uint64_t>(slot.stop_word)};
  launch.grid_workspace = grid.is_cooperative ? reinterpret_cast<uint64_t>(slot.workspace) : 0;
  if (const std::optional<std::chrono::nanoseconds> time_limit = module.time_limit()) {
    start_clock(work, *time_limit, slot.data, launch);
  }
  if (work.recorded_call() != nullptr) {
    provide_heap_for_replays(stream, module, launch);
  }
  provide_heap_and_stack(stream, plan, launch);

  checks::Binding binding = checks::bind(plan, launch);
  if (!binding.table.empty()) {
    const auto table = uploaded(stream, binding.table, purposes::kTemporary);
    binding.set_table_address(reinterpret_cast<uint64_t>(table->address()));
    work.declare(table->whole(Access::kRead));
  }
  return std::move(binding.parameter);
}

}  // namespace

void launch_on_gpu(Work& work, const Module& module, size_t kernel, const belay_grid& grid, BoundArguments& bound) {
  const cuda::Gpu& gpu = cuda::CudaQueue::of(work.stream()).gpu();
  const LoadedKernel& loaded = module.code().kernel(kernel);
  const Grid fitted = fit_grid(
      grid, {gpu.info().id, gpu.limits(), loaded.kernel->name(), loaded.max_threads, loaded.static_shared_bytes});
  if (fitted.block_count() == 0) {
    return;
  }
  const Entry entry = choose_entry(work.stream(), module, kernel, fitted, bound);
  if (entry.plan != nullptr) {
    const std::vector<std::byte> hidden = prepare_checks(work, module, kernel, *entry.plan, fitted, bound);
    if (entry.plan->launch_variable.empty()) {
      bound.parameters.push_back(work.copy_of<std::byte>(hidden));
    } else {
      const auto source = uploaded(work.stream(), hidden, purposes::kTemporary);
      work.add({source->whole(Access::kRead), module.exclusive_use()},
               commands::Copy{entry.code->address_of(entry.plan->launch_variable, hidden.size()), source->address(),
                              hidden.size()});
    }
  }
  const auto parameters = work.copy_of<void*>(bound.parameters);
  work.add({}, commands::Launch{entry.loaded->kernel, fitted, parameters});
}

}  // namespace belay::launches
