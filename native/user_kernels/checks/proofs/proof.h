// Proves for a whole launch, from its grid and arguments, that a kernel's regular accesses are in bounds.
//
//   once per kernel   Proof::prepare() outlines it (outline.h), and picks the accesses that a launch could prove
//   per launch        holds_for() walks the outline (walk.h), unless the result for such a launch is cached
//
// The proof does not depend on the contents of memory, so it is valid whatever other threads write. If it holds, the
// launch runs a copy of the kernel with no checks on those accesses. If not, nothing is concluded: the launch runs with
// all checks.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <vector>

#include "base/basics.h"
#include "core/command.h"
#include "user_kernels/checks/checks.h"
#include "user_kernels/checks/proofs/evaluator.h"
#include "user_kernels/checks/proofs/outline.h"

namespace belay::proofs {

// Any thread may use it.
class Proof : Immovable {
 public:
  struct Prepared {
    std::shared_ptr<const Proof> proof;  // null if there is nothing that it could settle
    std::set<AccessId> settled;
    std::set<uint32_t> functions;  // that the kernel's copy must call copies of
  };

  static Prepared prepare(const checks::Program& program, uint32_t kernel, const checks::Options& options);

  explicit Proof(Outline outline) : outline_(std::move(outline)) {}

  // `parameters` has the address of each parameter's value. A proof can take longer than a small launch, so proofs get
  // only a small share of the elapsed time. While that budget is spent, a launch with no cached result gets false.
  [[nodiscard]] bool holds_for(const Grid& grid, std::span<void* const> parameters,
                               std::span<const checks::Region> regions) const;

  // The same, without the time budget and the cache.
  [[nodiscard]] bool try_for(const Grid& grid, std::span<void* const> parameters,
                             std::span<const checks::Region> regions) const {
    return holds_for(givens_of(grid, parameters, regions));
  }

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] std::vector<Given> givens_of(const Grid& grid, std::span<void* const> parameters,
                                             std::span<const checks::Region> regions) const;
  [[nodiscard]] bool holds_for(std::span<const Given> givens) const;

  const Outline outline_;
  mutable std::mutex mutex_;
  mutable std::map<std::vector<Given>, bool> launches_;
  mutable Clock::time_point paid_until_;  // the proofs so far have used their share of the time up to then
};

}  // namespace belay::proofs
