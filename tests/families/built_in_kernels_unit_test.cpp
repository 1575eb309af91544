// A kernel is compiled at its first use on the user's card, so this is the only build that all of them get.
#include <gtest/gtest.h>

#include <set>
#include <string>
#include <vector>

#include "backends/cuda/kernel.h"
#include "backends/recording.h"
#include "compiler/toolkit.h"
#include "core/thread_pool.h"
#include "families/expressions/cuda_source.h"
#include "families/indexing/scatter.h"
#include "families/matrices/engine.h"
#include "families/networks/engine.h"
#include "families/ordering/engine.h"
#include "families/similarity/engine.h"
#include "families/solvers/engine.h"
#include "families/sparse/engine.h"
#include "families/vectors/engine.h"
#include "kernels/expressions/reducers.h"
#include "system/system.h"

namespace belay::test {
namespace {

// Starting NVRTC and parsing a file cost as much as a small kernel, so variants share a program.
constexpr size_t kKernelsPerProgram = 16;

std::vector<compiler::Program> in_batches(const std::vector<cuda::KernelName>& names) {
  std::vector<compiler::Program> programs;
  for (const cuda::KernelName& name : names) {
    compiler::Program own = name.program();
    if (programs.empty() || programs.back().source != own.source ||
        programs.back().kernels.size() == kKernelsPerProgram) {
      programs.push_back(std::move(own));
    } else {
      programs.back().kernels.push_back(name.function);
    }
  }
  return programs;
}

void expect_to_compile(const compiler::Program& program, int architecture) {
  SCOPED_TRACE("sm_" + std::to_string(architecture) + ", from " + program.kernels.front());
  try {
    const compiler::Binary binary = compiler::compile(nvrtc(), program, architecture);
    EXPECT_EQ(std::set(binary.symbols.begin(), binary.symbols.end()).size(), program.kernels.size());
    for (const std::string& symbol : binary.symbols) {
      EXPECT_NE(binary.cubin.find(".text." + symbol + '\0'), std::string::npos) << "no code for " << symbol;
    }
  } catch (const Error& error) {
    ADD_FAILURE() << error.what();
  }
}

// For the two extremes: the oldest card under CUDA 12, which the simulated cards run, and the newest under CUDA 13.
void expect_all_to_compile(const std::vector<compiler::Program>& programs) {
  ASSERT_FALSE(programs.empty());
  const int architecture = nvrtc().major == 12 ? nvrtc().architectures.front() : nvrtc().architectures.back();
  ThreadPool(system::usable_threads()).for_each(programs.size(), [&](size_t index) {
    expect_to_compile(programs[index], architecture);
  });
}

// A matrix, with each of the functions applied in turn. The source depends on the steps alone.
expressions::Plan chain_of(ElementType type, bool all_functions) {
  const belay_node scalar{BELAY_OP_SCALAR, {}, 0, 0};
  expressions::Plan plan({&scalar, 1}, {}, type);
  plan.steps = {{BELAY_OP_OPERAND, type, {}}};
  for (belay_op op = expressions::kFirstFunction; all_functions && expressions::find_function(op) != nullptr; ++op) {
    if (expressions::find_function(op)->takes(type)) {
      plan.steps.push_back({op, type, {static_cast<uint32_t>(plan.steps.size() - 1), 0, 0}});
    }
  }
  return plan;
}

TEST(BuiltInKernelsTest, ExpressionKernelsCompile) {
  std::vector<compiler::Program> programs;
  for (const ElementType type : {ElementType(BELAY_F32), ElementType(BELAY_F64)}) {
    programs.push_back(expressions::program_for(chain_of(type, true), "assign<Expression>"));
    compiler::Program reductions = expressions::program_for(chain_of(type, false), "assign<Expression>");
#define BELAY_NAME(constant, Reducer, takes_integers) #Reducer,
    for (const char* reducer : {BELAY_REDUCERS(BELAY_NAME)}) {
#undef BELAY_NAME
      for (const char* start : {"reduce_along<Expression, ", "reduce_down<Expression, ", "merge_states<"}) {
        reductions.kernels.push_back(format_text("{}{}<{}>>", start, reducer, type.name()));
      }
    }
    reductions.kernels.push_back(format_text("softmax<Expression, {}, 4>", type.name()));
    programs.push_back(std::move(reductions));
  }
  expressions::Plan integers = chain_of(ElementType(BELAY_I8), true);
  for (const belay_type code : {BELAY_F16, BELAY_BF16, BELAY_U64}) {
    integers.cast_to(ElementType(code));
  }
  programs.push_back(expressions::program_for(integers, "reduce_along<Expression, ArgMin<u64>>"));
  expect_all_to_compile(programs);
}

TEST(BuiltInKernelsTest, VectorKernelsCompile) { expect_all_to_compile(in_batches(vectors::cuda_kernels())); }

TEST(BuiltInKernelsTest, MatrixKernelsCompile) { expect_all_to_compile(in_batches(matrices::cuda_kernels())); }

TEST(BuiltInKernelsTest, ReplayKernelsCompile) { expect_all_to_compile(in_batches(Recording::cuda_kernels())); }

TEST(BuiltInKernelsTest, OrderingKernelsCompile) { expect_all_to_compile(in_batches(ordering::cuda_kernels())); }

TEST(BuiltInKernelsTest, IndexingKernelsCompile) { expect_all_to_compile(in_batches(indexing::cuda_kernels())); }

TEST(BuiltInKernelsTest, SolverKernelsCompile) { expect_all_to_compile(in_batches(solvers::cuda_kernels())); }

TEST(BuiltInKernelsTest, SparseKernelsCompile) { expect_all_to_compile(in_batches(sparse::cuda_kernels())); }

TEST(BuiltInKernelsTest, NetworkKernelsCompile) { expect_all_to_compile(in_batches(networks::cuda_kernels())); }

TEST(BuiltInKernelsTest, SimilarityKernelsCompile) { expect_all_to_compile(in_batches(similarity::cuda_kernels())); }

}  // namespace
}  // namespace belay::test
