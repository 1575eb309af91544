#include "networks/cpu_networks.h"
#include "networks/cpu_perceptron.h"
#include "networks/engine.h"

namespace belay::networks {
namespace {

constexpr uint64_t kElementsPerPiece = uint64_t{1} << 15;

// Large items are cut into pieces, and small ones are taken several at a time.
template <class Own>
void run_task(ThreadPool& threads, const Own& task, TaskExtent extent) {
  const uint64_t pieces = divide_up(extent.most_elements, kElementsPerPiece);
  const uint64_t grain = divide_up(kElementsPerPiece, extent.most_elements);
  threads.for_each_piece(extent.items * pieces, grain, [&](size_t first, size_t count) {
    for (size_t index = first; index < first + count; ++index) {
      const uint64_t begin = index % pieces * kElementsPerPiece;
      task(index / pieces, {begin, 1, begin + kElementsPerPiece});
    }
  });
}

class CpuEngine final : public Engine {
 public:
  Ticket step(Stream& stream, const Step& step) const override {
    return stream.submit(step.accesses(), [&](Queue&) { step_on_cpu(stream.context().threads(), step.arguments()); });
  }

  void run(Stream& stream, const Run& run) const override {
    stream.submit(run.accesses, [&](Queue&) { run_on_cpu(stream.context().threads(), run); });
  }

  void run(Stream& stream, const Task& task, TaskExtent extent, const std::vector<Access>& accesses) const override {
    stream.submit(accesses, [&](Queue&) {
      std::visit([&](const auto& own) { run_task(stream.context().threads(), own, extent); }, task);
    });
  }

  void run(Stream& stream, const SmallJob& job) const override {
    stream.submit(job.accesses, [&](Queue&) { run_on_cpu(stream.context().threads(), job); });
  }
};

}  // namespace

const Engine& cpu_engine() { return immortal<CpuEngine>(); }

}  // namespace belay::networks
