#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/footprint.h"
#include "core/recorder.h"

namespace belay {

namespace cuda {
struct KernelName;
}

// Recorded calls as one list of commands, of which a GPU takes as many as it can as CUDA graphs. It never changes.
//
// Every replay writes the recording's state on the device. So replays are ordered one after another, on whatever
// streams, and can share the temporaries and the places where faults are reported.
class Recording : public std::enable_shared_from_this<Recording>, Immovable {
 public:
  Recording(Stream& stream, Recorder::Calls calls, std::shared_ptr<Allocation> state);

  // The work must be empty, and takes nothing after this.
  void replay(Work& work, uint64_t times) const;

  // The built-in kernels that replays may launch.
  static std::vector<cuda::KernelName> cuda_kernels();

 private:
  void list_commands(Stream& stream);
  void restore_in_each_replay(Stream& stream, Allocation& uploaded);
  void list_checks(Stream& stream);
  void make_graphs(Stream& stream);
  void collect_fault(Work& work) const;

  // These own all that the commands refer to.
  const Recorder::Calls calls_;
  const std::shared_ptr<Allocation> state_;
  std::vector<std::shared_ptr<Allocation>> originals_;
  Work counting_;

  Footprint footprint_;
  std::vector<Work::PrepareQueue> queue_preparations_;
  uint32_t depth_ = 0;  // of the replays among the calls

  // The commands of one replay, and of a batch of them. A graph of a batch saves the gaps between graphs.
  std::vector<Command> single_;
  std::vector<Command> batch_;
  uint64_t batch_size_ = 0;  // 0 if there is none

  // Of the calls that are checked for faults. The table holds the address of each one's kernels::RecordedCheck.
  std::shared_ptr<Allocation> check_table_;
  std::shared_ptr<const std::vector<Work::DescribeFault>> describers_;
};

}  // namespace belay
