#include "families/networks/helpers.h"

#include <algorithm>
#include <chrono>
#include <stdexcept>

namespace belay::test {

Networks mixed_networks(Random& random) {
  return {random_network(random, 17, 3, 2, Cell::kLstm),
          random_network(random, 130, 33, 1, Cell::kGru),
          random_network(random, 1, 1, 1, Cell::kSummedGate),
          random_network(random, 50, kMixedInputs, 5, Cell::kSummedGate),
          random_network(random, 5, 8, kMixedOutputs, Cell::kGru),
          random_network(random, 105, 2, 3, Cell::kLstm),
          random_network(random, 20, 32, 4, Cell::kLstm),
          random_network(random, 129, 7, 2, Cell::kSummedGate),
          random_network(random, 33, 1, 1, Cell::kGru)};
}

std::vector<belay_stream> varied_streams(DeviceTest& test) {
  return {test.stream, new_stream(test.context), test.open_context({.cpu_threads = 1}).stream,
          test.open_context({.cpu_threads = 5}).stream};
}

Matrix take(belay_view result) {
  Matrix values = download(result);
  destroy(result);
  return values;
}

Matrix ratios(const Matrix& actual, const Matrix& expected) {
  if (actual.rows() != expected.rows() || actual.columns() != expected.columns()) {
    throw std::runtime_error("the result is " + describe(BELAY_F32, {actual.rows(), actual.columns()}) + " and not " +
                             describe(BELAY_F32, {expected.rows(), expected.columns()}));
  }
  return matrix_of({actual.rows(), actual.columns()},
                   [&](size_t i, size_t j) { return actual(i, j) / expected(i, j); });
}

double least_seconds(belay_stream stream, const std::function<void()>& queue_work) {
  auto least = std::chrono::duration<double>::max();
  for (int run = 0; run < 7; ++run) {
    const auto start = std::chrono::steady_clock::now();
    queue_work();
    check(belay_stream_wait(stream));
    least = std::min<std::chrono::duration<double>>(least, std::chrono::steady_clock::now() - start);
  }
  return least.count();
}

belay_population breed(belay_stream stream, belay_population parents, const std::vector<belay_offspring>& offspring,
                       uint64_t seed) {
  belay_population children{};
  check(belay_population_breed(stream, parents, offspring.data(), offspring.size(), seed, &children));
  return children;
}

}  // namespace belay::test
