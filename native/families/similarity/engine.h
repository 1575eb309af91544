// What a back end does for strings. Everything that reaches it has been validated and is not empty.
#pragma once

#include <variant>
#include <vector>

#include "backends/engine.h"
#include "families/similarity/metric.h"
#include "families/similarity/symbol_job.h"
#include "kernels/similarity/monge_elkan.h"
#include "kernels/similarity/pair_scorers.h"
#include "kernels/similarity/pair_sinks.h"
#include "kernels/similarity/records.h"

namespace belay::cuda {
struct KernelName;
}

namespace belay::similarity {

// A pass in which a thread scores a pair.
struct PairJob {
  // The caller sets the scorer and the strings.
  PairJob(const kernels::Selection& selected, const Output& output)
      : selection(selected), sink(output.sink), accesses(output.accesses) {}

  std::variant<kernels::TokenJaccard, kernels::NgramCosine, kernels::MongeElkan, kernels::FoldedMongeElkan,
               kernels::RecordMean>
      scorer;
  kernels::StringList lefts{};
  kernels::StringList rights{};  // in the order that the selection needs
  kernels::Selection selection;
  Sinks sink;
  std::vector<Access> accesses;
};

class Engine : Immovable {
 public:
  static const Engine& on_cpu();
  static const Engine& on_cuda();
  virtual ~Engine() = default;

  virtual void run(Work& work, const SymbolJob& job) const = 0;
  virtual void run(Work& work, const PairJob& job) const = 0;
};

// Every kernel that the CUDA engine may ask for.
std::vector<cuda::KernelName> cuda_kernels();

}  // namespace belay::similarity
