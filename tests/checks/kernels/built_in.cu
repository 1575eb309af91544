// An instance of each of Belay's own kernels.
#include "kernels/copy.cu"
#include "kernels/levenshtein.cu"
#include "kernels/monge_elkan.cu"
#include "kernels/summed_gate.cu"

namespace belay::kernels {

template __global__ void copy_elements(CopyArguments<u32>);
template __global__ void copy_transposing(CopyArguments<u32>);
template __global__ void levenshtein<u64, 1>(LevenshteinArguments<ScoreSink>);
template __global__ void levenshtein_striped<1>(LevenshteinArguments<ScoreSink>);
template __global__ void monge_elkan(MongeElkanArguments<ScoreSink>);

}  // namespace belay::kernels
