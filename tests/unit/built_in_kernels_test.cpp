// A kernel is compiled at its first use on the user's card, so this is the only build that all of them get.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "core/thread_pool.h"
#include "cuda/kernel.h"
#include "matrix/engine.h"
#include "networks/engine.h"
#include "similarity/engine.h"
#include "system/system.h"
#include "unit/toolkit.h"

namespace belay::test {
namespace {

// Starting NVRTC and parsing a file cost as much as a small kernel, so variants share a program.
constexpr size_t kKernelsPerProgram = 16;

std::vector<cuda::Program> in_batches(const std::vector<cuda::KernelName>& names) {
  std::vector<cuda::Program> programs;
  for (const cuda::KernelName& name : names) {
    cuda::Program own = name.program();
    if (programs.empty() || programs.back().source != own.source ||
        programs.back().kernels.size() == kKernelsPerProgram) {
      programs.push_back(std::move(own));
    } else {
      programs.back().kernels.push_back(name.function);
    }
  }
  return programs;
}

void expect_to_compile(const cuda::Program& program, int architecture) {
  SCOPED_TRACE("sm_" + std::to_string(architecture) + ", from " + program.kernels.front());
  try {
    const cuda::Binary binary = cuda::compile(nvrtc(), program, architecture);
    EXPECT_EQ(std::set(binary.symbols.begin(), binary.symbols.end()).size(), program.kernels.size());
    for (const std::string& symbol : binary.symbols) {
      EXPECT_NE(binary.cubin.find(".text." + symbol + '\0'), std::string::npos) << "no code for " << symbol;
    }
  } catch (const Error& error) {
    ADD_FAILURE() << error.what();
  }
}

void expect_to_compile_for_the_oldest_and_newest_cards(const std::vector<cuda::KernelName>& names) {
  ASSERT_FALSE(names.empty());
  const std::vector<cuda::Program> programs = in_batches(names);
  const auto [oldest, newest] = std::ranges::minmax(nvrtc().architectures);
  const std::vector architectures{oldest, newest};
  ThreadPool(system::usable_threads()).for_each(programs.size() * architectures.size(), [&](size_t job) {
    expect_to_compile(programs[job / architectures.size()], architectures[job % architectures.size()]);
  });
}

TEST(BuiltInKernelsTest, MatrixKernelsCompile) {
  expect_to_compile_for_the_oldest_and_newest_cards(matrix::cuda_kernels());
}

TEST(BuiltInKernelsTest, NetworkKernelsCompile) {
  expect_to_compile_for_the_oldest_and_newest_cards(networks::cuda_kernels());
}

TEST(BuiltInKernelsTest, SimilarityKernelsCompile) {
  expect_to_compile_for_the_oldest_and_newest_cards(similarity::cuda_kernels());
}

}  // namespace
}  // namespace belay::test
