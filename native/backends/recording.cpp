#include "backends/recording.h"

#include <algorithm>
#include <cstddef>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "backends/cuda/graph.h"
#include "backends/tasks.h"
#include "base/error.h"
#include "core/transfer.h"
#include "kernels/common/replay.h"

namespace belay {
namespace {

constexpr size_t kCommandsPerBatch = 128;

std::unordered_set<const Allocation*> changed_by(const Recorder::Calls& calls) {
  std::unordered_set<const Allocation*> changed;
  for (const std::shared_ptr<const RecordedCall>& call : calls) {
    for (const std::span<const Access> accesses : {call->work.other_accesses(), call->work.overwrites()}) {
      for (const Access& access : accesses) {
        if (access.mode != Access::kRead && access.allocation != call->check.get()) {
          changed.insert(access.allocation);
        }
      }
    }
  }
  return changed;
}

}  // namespace

Recording::Recording(Stream& stream, Recorder::Calls calls, std::shared_ptr<Allocation> state)
    : calls_(std::move(calls)), state_(std::move(state)), counting_(stream) {
  // It is not declared as read, since a fault would then poison it, and with it every later replay.
  footprint_.add(state_->whole(Access::kScatter));
  list_commands(stream);
  list_checks(stream);
  if (std::ranges::any_of(calls_, [](const auto& call) { return call->draws_random_numbers; })) {
    tasks::run(counting_, kernels::CountReplay{state_->as<kernels::ReplayState>()}, {1, 1}, {});
    single_.push_back(counting_.commands().front());
  }
  if (!stream.context().is_host()) {
    make_graphs(stream);
  }
}

// Memory that a call allocates is new in each replay. So what Stream::submit zeroes at its first use, a replay zeroes
// each time; and what the call uploaded, a replay restores if it may have changed.
void Recording::list_commands(Stream& stream) {
  const std::unordered_set<const Allocation*> changed = changed_by(calls_);
  std::unordered_map<const Allocation*, RangeSet> unwritten;
  const auto add = [&](const Access& access) {
    if (const auto made = unwritten.find(access.allocation); made != unwritten.end()) {
      made->second.remove(access.range, [&](ByteRange piece) {
        if (access.mode != Access::kOverwrite) {
          single_.emplace_back(commands::Zero{access.allocation->address() + piece.begin, piece.size()});
          footprint_.add({access.allocation, piece, Access::kOverwrite});
        }
      });
    }
    footprint_.add(access);
  };
  for (const std::shared_ptr<const RecordedCall>& call : calls_) {
    for (const RecordedCall::Made& made : call->made) {
      if (made.unwritten.pieces() > 0) {
        unwritten.emplace(made.memory.get(), made.unwritten);
      } else if (made.memory->bytes() > 0 && changed.contains(made.memory.get())) {
        restore_in_each_replay(stream, *made.memory);
      }
    }
    std::ranges::for_each(call->work.other_accesses(), add);
    std::ranges::for_each(call->work.overwrites(), add);
    std::ranges::copy(call->work.commands(), std::back_inserter(single_));
    std::ranges::copy_if(call->queue_preparations, std::back_inserter(queue_preparations_),
                         [&](Work::PrepareQueue own) { return std::ranges::count(queue_preparations_, own) == 0; });
    depth_ = std::max(depth_, call->replay_depth);
  }
}

void Recording::restore_in_each_replay(Stream& stream, Allocation& uploaded) {
  const size_t bytes = uploaded.bytes();
  Allocation& original = *originals_.emplace_back(Allocation::on_device(stream, bytes, purposes::kTemporary));
  Work work(stream);
  work.add({uploaded.whole(Access::kRead), original.whole(Access::kOverwrite)},
           commands::Copy{original.address(), uploaded.address(), bytes});
  work.submit();
  single_.emplace_back(commands::Copy{uploaded.address(), original.address(), bytes});
  footprint_.add(original.whole(Access::kRead));
  footprint_.add(uploaded.whole(Access::kOverwrite));
}

void Recording::list_checks(Stream& stream) {
  std::vector<kernels::RecordedCheck*> table;
  auto describers = std::make_shared<std::vector<Work::DescribeFault>>();
  for (const std::shared_ptr<const RecordedCall>& call : calls_) {
    if (call->check) {
      table.push_back(call->check->as<kernels::RecordedCheck>());
      describers->push_back(call->describe_fault);
    }
  }
  if (!table.empty()) {
    check_table_ = uploaded(stream, std::as_bytes(std::span(table)), purposes::kTemporary);
    footprint_.add(check_table_->whole(Access::kRead));
    describers_ = std::move(describers);
  }
}

void Recording::make_graphs(Stream& stream) {
  const auto as_graphs = [&](std::vector<Command>& commands) {
    stream.context().making_room([&] { commands = cuda::as_graphs(cuda::CudaQueue::of(stream).gpu(), commands); });
  };
  if (!single_.empty() && 2 * single_.size() <= kCommandsPerBatch && std::ranges::all_of(single_, cuda::fits_a_graph)) {
    batch_size_ = kCommandsPerBatch / single_.size();
    for (uint64_t replay = 0; replay < batch_size_; ++replay) {
      batch_.insert(batch_.end(), single_.begin(), single_.end());
    }
    as_graphs(batch_);
  }
  as_graphs(single_);
}

void Recording::replay(Work& work, uint64_t times) const {
  if (times == 0 || single_.empty()) {
    return;
  }
  RecordedCall* const outer = work.recorded_call();
  if (outer != nullptr) {
    outer->replay_depth = depth_ + 1;
    if (outer->replay_depth == kernels::kMaxReplayDepth) {
      fail(BELAY_ERROR_LIMIT, "recordings may be nested at most {} deep", kernels::kMaxReplayDepth);
    }
  }
  for (const Work::PrepareQueue prepare : queue_preparations_) {
    work.prepare_queue(prepare);
  }
  work.keep(shared_from_this());
  work.declare(footprint_);

  // Once the outer recording has had a fault, this one's checked kernels stop too.
  if (outer != nullptr && check_table_) {
    constexpr size_t kStopWord = offsetof(kernels::ReplayState, stop_word);
    work.add({}, commands::Copy{state_->address() + kStopWord, outer->state->address() + kStopWord, sizeof(uint32_t)});
  }
  const std::shared_ptr<Command> collect = check_table_ ? std::make_shared<Command>() : nullptr;
  if (batch_size_ != 0 && times >= batch_size_) {
    work.add({}, commands::Repeat{&batch_, times / batch_size_, collect.get()});
    times %= batch_size_;
  }
  work.add({}, commands::Repeat{&single_, times, collect.get()});
  if (collect) {
    collect_fault(work);
    work.keep(collect);
    *collect = work.commands().back();
  }
}

void Recording::collect_fault(Work& work) const {
  const auto describe = [describers = describers_, depth = depth_](const kernels::FaultData& data) {
    return describers->at(data.checks[depth])(data);
  };
  const kernels::CollectFault collect{
      state_->as<kernels::ReplayState>(), check_table_->as<kernels::RecordedCheck* const>(),
      static_cast<uint32_t>(describers_->size()), depth_, work.check_for_fault(describe)};
  tasks::run(work, collect, {1, 1}, {});
}

std::vector<cuda::KernelName> Recording::cuda_kernels() {
  return {tasks::kernel_of<kernels::CountReplay>(), tasks::kernel_of<kernels::CollectFault>()};
}

}  // namespace belay
