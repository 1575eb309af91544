#include "families/networks/cpu_networks.h"
#include "families/networks/cpu_perceptron.h"
#include "families/networks/engine.h"

namespace belay::networks {
namespace {

class CpuEngine final : public Engine {
 public:
  Ticket step(Stream& stream, const Step& step) const override {
    return stream.submit(step.accesses(), [&](Queue&) { step_on_cpu(stream.context().threads(), step.arguments()); });
  }

  void run(Stream& stream, const Run& run) const override {
    stream.submit(run.accesses, [&](Queue&) { run_on_cpu(stream.context().threads(), run); });
  }

  void run(Stream& stream, const SmallJob& job) const override {
    stream.submit(job.accesses, [&](Queue&) { run_on_cpu(stream.context().threads(), job); });
  }
};

}  // namespace

const Engine& cpu_engine() { return immortal<CpuEngine>(); }

}  // namespace belay::networks
