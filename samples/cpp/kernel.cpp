// A fitness function as a kernel of your own, from C++: the error of a 2-6-12-3 perceptron for each weight vector.
//
// With the CUDA runtime, floats copied into an array of ints, or a wrong stride for the scratch arrays, both end in
// "unspecified launch failure". This program makes each mistake once, catches the error and continues. fit.cpp is a
// whole optimiser that uses the built-in perceptron.
#include <belay.hpp>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <string_view>
#include <vector>

namespace {

// Each thread evaluates one weight vector on all the rows. Its layers write to two scratch arrays alternately.
constexpr const char* kSource = R"(
__global__ void fitness(float* errors, const float* weights, int vector_count, int weight_count, const int* sizes,
                        int layer_count, const float* rows, int row_count, float* scratch, int stride) {
  const int vector = blockIdx.x * blockDim.x + threadIdx.x;
  if (vector >= vector_count) return;
  const int inputs = sizes[0], outputs = sizes[layer_count];
  float error = 0;
  for (int row = 0; row < row_count; ++row) {
    const float* example = rows + row * (inputs + outputs);
    const float* in = example;
    const float* weight = weights + vector * weight_count;
    for (int layer = 1; layer <= layer_count; ++layer) {
      float* out = scratch + (2 * vector + layer % 2) * stride;
      for (int neuron = 0; neuron < sizes[layer]; ++neuron) {
        float sum = 0;
        for (int i = 0; i < sizes[layer - 1]; ++i) sum += *weight++ * in[i];
        out[neuron] = 2 / (1 + expf(-0.6f * sum)) - 1;
      }
      in = out;
    }
    for (int i = 0; i < outputs; ++i) error += (in[i] - example[inputs + i]) * (in[i] - example[inputs + i]) / 2;
  }
  errors[vector] = error;
})";

constexpr int kVectors = 64;
constexpr int kRows = 50;
constexpr int kWidestLayer = 12;
constexpr auto kF32 = belay::ElementType::kF32;

template <class Mistake>
void show_refusal(const Mistake& mistake) {
  try {
    mistake();
  } catch (const belay::Error& error) {
    std::cout << "refused: " << error.what() << '\n';
  }
}

bool run(const char* device) {
  const auto context = belay::Context::open(belay::Device::of(device));
  const belay::Stream stream = context.new_stream();
  const belay::KernelModule module = compile(stream, kSource);

  const auto activation = belay::Activation::bipolar_sigmoid(0.6);
  const auto mlp = belay::Mlp::with_inputs(2).layer(6, activation).layer(12, activation).layer(3, activation);
  const belay::Buffer sizes = belay::buffer(stream, std::array<int32_t, 4>{2, 6, 12, 3});
  const belay::Matrix weights = uniform(stream, kF32, kVectors, mlp.weight_count(), -1, 1, /*seed=*/1);
  const belay::Matrix rows = uniform(stream, kF32, kRows, 2 + 3, -1, 1, /*seed=*/2);

  const auto fitness = [&](int stride) {
    belay::Matrix errors = zeros(stream, kF32, kVectors, 1);
    const auto scratch = belay::Argument::scratch_bytes(sizeof(float) * kWidestLayer * 2 * kVectors);
    launch(stream, module.kernel("fitness"), belay::Grid::covering(kVectors), errors, weights, kVectors,
           weights.columns(), sizes, sizes.size() - 1, rows, kRows, scratch, stride);
    stream.wait();
    return errors;
  };

  show_refusal([&] { write(stream, sizes, std::array<float, 4>{2, 6, 12, 3}); });  // floats into a buffer of ints
  show_refusal([&] { fitness(kRows); });                                           // the wrong stride

  const belay::Matrix own = fitness(kWidestLayer);
  const belay::Matrix built_in =
      errors(stream, mlp, weights, rows.slice_columns(0, 2), rows.slice_columns(2, 3), belay::Loss::kHalfSumOfSquares);
  const bool agrees = max(stream, abs(own / built_in - 1)).to_vector<float>().front() < 1e-4F;
  std::cout << "the least error is " << min(stream, own).to_vector<float>().front() << ", and the kernel "
            << (agrees ? "agrees with" : "DIFFERS from") << " the built-in perceptron\n";
  return agrees;
}

}  // namespace

int main(int count, char** arguments) {
  const std::vector<std::string_view> words(arguments + 1, arguments + count);
  if (!words.empty() && (words.size() != 2 || words[0] != "--device")) {
    const bool asked = words[0] == "--help";
    (asked ? std::cout : std::cerr) << "Usage: belay_cpp_kernel [--device DEVICE]\n";
    return asked ? EXIT_SUCCESS : 2;
  }
  try {
    return run(words.empty() ? "best" : arguments[2]) ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
