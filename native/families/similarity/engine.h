// What a back end does for strings. Everything that reaches it has been validated and is not empty.
#pragma once

#include <variant>
#include <vector>

#include "backends/engine.h"
#include "families/similarity/metric.h"
#include "families/similarity/symbol_job.h"
#include "families/similarity/tokens.h"
#include "kernels/similarity/monge_elkan.h"
#include "kernels/similarity/pair_scorers.h"
#include "kernels/similarity/pair_sinks.h"

namespace belay::cuda {
struct KernelName;
}

namespace belay::similarity {

struct TokenJob {
  // With no scorer as yet.
  TokenJob(const Tokens& left, const Tokens& right, const kernels::Selection& selected, const Output& output)
      : lefts(left.string_list()),
        rights(right.string_list()),
        selection(selected),
        sink(output.sink),
        accesses(output.accesses) {
    left.add_reads(accesses);
    right.add_reads(accesses);
  }

  std::variant<kernels::TokenJaccard, kernels::MongeElkan, kernels::FoldedMongeElkan> scorer;
  kernels::StringList lefts;
  kernels::StringList rights;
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
  virtual void run(Work& work, const TokenJob& job) const = 0;
};

// Every kernel that the CUDA engine may ask for.
std::vector<cuda::KernelName> cuda_kernels();

}  // namespace belay::similarity
