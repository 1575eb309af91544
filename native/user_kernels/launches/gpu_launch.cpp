#include <cstring>
#include <thread>

#include "backends/cuda/queue.h"
#include "base/error.h"
#include "core/context.h"
#include "core/transfer.h"
#include "user_kernels/launches/device_heap.h"
#include "user_kernels/launches/fault_report.h"
#include "user_kernels/launches/grid.h"
#include "user_kernels/launches/launch.h"

namespace belay::launches {
namespace {

using cuda::CudaQueue;
using cuda::FaultRecords;

static_assert(sizeof(checks::FaultRecord) < FaultRecords::kRecordBytes);
static_assert(checks::kGridWorkspaceBytes <= FaultRecords::kWorkspaceBytes);

// The checks' registers may be what keeps the blocks from all fitting at once.
cuda::SharedKernel cooperative_kernel(const Stream& stream, const Module& module, size_t index, const Grid& grid) {
  const auto room_in = [&](const LoadedCode& code) {
    return code.resident_blocks(index, grid.block_threads(), grid.shared_bytes);
  };
  const LoadedCode& code =
      grid.block_count() <= room_in(module.code()) ? module.code() : module.leanest_code(stream, index);
  require_resident(grid, room_in(code), module.kernel(index).name);
  return code.kernel(index).kernel;
}

// Inspecting the launches that have finished gives their records back. If that is not enough, the host is too far
// ahead.
std::shared_ptr<FaultRecords::Lease> take_record(Stream& stream) {
  FaultRecords* records = nullptr;
  stream.context().making_room([&] { records = &CudaQueue::of(stream).fault_records(stream.context().backend()); });
  while (true) {
    stream.inspect_finished();
    if (auto report_to = records->take()) {
      return report_to;
    }
    stream.wait();
    std::this_thread::yield();  // to any threads that hold the records and have yet to submit
  }
}

void add_launch(Work& work, cuda::SharedKernel kernel, const Grid& grid, const BoundArguments& bound) {
  work.add({}, commands::Launch{std::move(kernel), grid, work.copy_of<void*>(bound.parameters)});
}

void launch_checked(Work& work, uint64_t reporter, const Module& module, size_t index, cuda::SharedKernel kernel,
                    const Grid& grid, BoundArguments& bound) {
  Stream& stream = work.stream();
  const checks::KernelPlan& plan = *module.plan(index);
  const std::shared_ptr<FaultRecords::Lease> report_to = take_record(stream);
  checks::Launch launch{.regions = bound.regions,
                        .record = reinterpret_cast<uint64_t>(report_to->record()),
                        .stop_word = reinterpret_cast<uint64_t>(report_to->stop_word())};
  launch.grid_workspace = grid.is_cooperative ? reinterpret_cast<uint64_t>(report_to->workspace()) : 0;
  provide_heap_and_stack(stream, plan, launch);

  checks::Binding binding = checks::bind(plan, launch);
  if (!binding.table.empty()) {
    const auto table = uploaded(stream, binding.table, purposes::kTemporary);
    binding.set_table_address(reinterpret_cast<uint64_t>(table->address()));
    work.declare(table->whole(Access::kRead));
  }
  bound.parameters.push_back(work.copy_of<std::byte>(std::as_bytes(std::span(binding.parameter))));
  report_to->prepare(stream);
  add_launch(work, std::move(kernel), grid, bound);

  // It holds the image, which owns the plan, and not the module, which would keep the context alive.
  auto inspect = [report_to, &plan, index, image = module.image(), regions = std::move(bound.regions),
                  labels = std::move(bound.labels)]() -> std::optional<std::string> {
    checks::FaultRecord record;
    std::memcpy(&record, report_to->record(), sizeof record);
    const std::optional<checks::Fault> fault = checks::decode(record, plan, regions);
    return fault ? std::optional(report(*fault, *image, index, labels)) : std::nullopt;
  };
  work.submit(FaultCheck{reporter, std::move(inspect)});
}

}  // namespace

void launch_on_gpu(Work& work, uint64_t reporter, const Module& module, size_t kernel, const belay_grid& grid,
                   BoundArguments& bound) {
  const cuda::Gpu& gpu = CudaQueue::of(work.stream()).gpu();
  const LoadedKernel& loaded = module.code().kernel(kernel);
  const Grid fitted = fit_grid(
      grid, {gpu.info().id, gpu.limits(), loaded.kernel->name(), loaded.max_threads, loaded.static_shared_bytes});
  if (fitted.block_count() == 0) {
    return;
  }
  cuda::SharedKernel function =
      fitted.is_cooperative ? cooperative_kernel(work.stream(), module, kernel, fitted) : loaded.kernel;
  if (module.plan(kernel) != nullptr) {
    launch_checked(work, reporter, module, kernel, std::move(function), fitted, bound);
  } else {
    add_launch(work, std::move(function), fitted, bound);
    work.submit();
  }
}

}  // namespace belay::launches
