// Instances of Belay's own kernels.
#include "kernels/matrices/copy.cu"
#include "kernels/networks/streamed_network.cu"
#include "kernels/similarity/bit_parallel.cu"
#include "kernels/similarity/pair_scorers.cu"

namespace belay::kernels {

template __global__ void copy_elements(CopyArguments<u32>);
template __global__ void copy_transposing(CopyArguments<u32>);
template __global__ void edit_distances<Edits::kLevenshtein, u64, true>(
    const __grid_constant__ BitParallelArguments<MatrixSink>);
template __global__ void striped_edit_distances<Edits::kOsa, 32, false>(
    const __grid_constant__ BitParallelArguments<MatchSink>);
template __global__ void score_pairs(const __grid_constant__ PairPass<MongeElkan, MatrixSink>);
template __global__ void step_network<Cell::kLstm>(const BELAY_IN_PLACE StepLaunch);

}  // namespace belay::kernels
