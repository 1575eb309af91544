// Many small systems in one launch. A team of threads holds one system in shared memory, whose bandwidth is the
// bottleneck. A system that does not fit is kept in global memory, and so mostly in the L2 cache.
#include "kernels/solvers/small_systems.h"

namespace belay::kernels {

template <class T, bool Symmetric, bool InSharedMemory>
__global__ void __launch_bounds__(kMaxTeamThreads) solve_small_systems(const SmallSystemArguments<T> arguments) {
  extern __shared__ f64 shared_workspaces[];
  SmallSystems<T> all = arguments.systems;
  all.is_symmetric = Symmetric;  // the same value, as a compile-time constant
  const Team team(arguments.team_threads);
  const u32 teams = blockDim.x / arguments.team_threads;
  const u32 own = threadIdx.x / arguments.team_threads;
  const u32 needed = all.numbers_needed() + all.words_needed();
  f64* const numbers =
      InSharedMemory ? shared_workspaces + own * needed : arguments.workspaces + u64{blockIdx.x} * needed;
  auto* const words = reinterpret_cast<u64*>(numbers + all.numbers_needed());

  for (u64 first = arguments.first_part + u64{blockIdx.x} * teams; first < arguments.end_part;
       first += u64{gridDim.x} * teams) {
    // A team with nothing left repeats the last part, to keep in step with its warp.
    const SmallSystem<T> system(all, lesser(first + own, arguments.end_part - 1), team, numbers, words);
    system.solve();
    if (first + own < arguments.end_part) {
      system.store();
    }
    team.sync();
  }
}

}  // namespace belay::kernels
