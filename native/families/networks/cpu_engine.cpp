#include "families/networks/cpu_networks.h"
#include "families/networks/cpu_perceptron.h"
#include "families/networks/engine.h"

namespace belay::networks {
namespace {

class CpuEngine final : public Engine {
 public:
  void step(Work& work, const Step& step) const override {
    work.add(step.accesses(), commands::HostLoop{[arguments = step.arguments()](ThreadPool& threads) {
               step_on_cpu(threads, arguments);
             }});
  }

  void run(Work& work, const Run& run) const override {
    const Population& population = run.population;
    // On the CPU the groups' indices are in host memory, end to end.
    const CpuRun own{population.members(),
                     {population.groups().front().networks, population.size()},
                     population.widths().weights,
                     run.sequence,
                     run.is_lone_step};
    work.add(run.accesses, commands::HostLoop{[own](ThreadPool& threads) { run_on_cpu(threads, own); }});
  }

  [[nodiscard]] bool can_fuse(std::span<const kernels::DenseLayer> layers) const override {
    return can_fuse_on_cpu(layers);
  }

  View sum_squares(Work& work, const FusedPass& pass, const View& targets) const override {
    return sum_squares_on_cpu(work, pass, targets);
  }

  void predict(Work& work, const View& outputs, const FusedPass& pass) const override {
    predict_on_cpu(work, outputs, pass);
  }
};

}  // namespace

const Engine& Engine::on_cpu() { return immortal<CpuEngine>(); }

}  // namespace belay::networks
