// Scores every pair of labels of two sets, one pair per thread. A string set is one parameter, so there are no arrays
// of offsets to build. Each thread's row of the edit distance table is in scratch memory, so no thread calls malloc.
#include <belay/strings.cuh>

// Returns the word that begins at `start`. Labels have been normalised, so single spaces separate their words.
__device__ belay_code_points word_at(belay_code_points label, unsigned start) {
  unsigned end = start;
  while (end < label.length && label[end] != ' ') {
    ++end;
  }
  return {label.code_points + start, end - start};
}

// `row` has room for b.length + 1 values.
__device__ float levenshtein_similarity(belay_code_points a, belay_code_points b, unsigned* row) {
  for (unsigned j = 0; j <= b.length; ++j) {
    row[j] = j;
  }
  for (unsigned i = 1; i <= a.length; ++i) {
    unsigned diagonal = row[0]++;
    for (unsigned j = 1; j <= b.length; ++j) {
      const unsigned substitution = diagonal + (a[i - 1] != b[j - 1]);
      diagonal = row[j];
      row[j] = min(substitution, min(row[j], row[j - 1]) + 1);
    }
  }
  return 1 - float(row[b.length]) / max(a.length, b.length);
}

// The mean, over the words of `from`, of the best match in `to`.
__device__ float mean_best_match(belay_code_points from, belay_code_points to, unsigned* row) {
  float sum = 0;
  unsigned words = 0;
  for (unsigned i = 0; i < from.length; i += word_at(from, i).length + 1, ++words) {
    float best = 0;
    for (unsigned j = 0; j < to.length; j += word_at(to, j).length + 1) {
      best = fmaxf(best, levenshtein_similarity(word_at(from, i), word_at(to, j), row));
    }
    sum += best;
  }
  return sum / words;
}

__global__ void score(float* scores, belay_strings left, belay_strings right, unsigned* rows, unsigned row_length) {
  const unsigned pair = blockIdx.x * blockDim.x + threadIdx.x;
  if (pair < left.size() * right.size()) {
    const belay_code_points a = left[pair / right.size()];
    const belay_code_points b = right[pair % right.size()];
    unsigned* const row = rows + pair * row_length;
    scores[pair] = (mean_best_match(a, b, row) + mean_best_match(b, a, row)) / 2;
  }
}
