#include "base/basics.h"
#include "compiler/compiler.h"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <functional>
#include <future>
#include <semaphore>
#include <set>
#include <string>
#include <utility>

#include "compiler/toolkit.h"
#include "support/environment.h"
#include "support/forked_child.h"
#include "support/scratch_folder.h"
#include "system/system.h"

namespace belay::test {
namespace {

using compiler::Binary;
using compiler::Nvrtc;
using compiler::Program;
using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

Program two_kernels() {
  return {"template <int N> __global__ void put(int* target) { *target = N; }", {"put<1>", "put<2>"}};
}

// The same NVRTC, except that only the cache can give a result.
Nvrtc unable_to_compile() {
  Nvrtc broken = nvrtc();
  broken.compile_program = [](nvrtcProgram, int, const char* const*) { return NVRTC_ERROR_INTERNAL_ERROR; };
  return broken;
}

int oldest() { return nvrtc().architectures.front(); }

// Each test starts with an empty cache.
class CompilerTest : public testing::Test {
 protected:
  const ScratchFolder cache_;
  const ScopedVariable variable_{"BELAY_CACHE_DIR", cache_.path().string()};
};

TEST_F(CompilerTest, AnErrorCarriesTheLogAndIsNotCached) {
  try {
    compile(nvrtc(), {"__global__ void f(int* out) {\n  *out = src.charAt(0);\n}", {"f"}}, oldest());
    FAIL() << "it compiled";
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), BELAY_ERROR_COMPILE);
    EXPECT_THAT(error.what(), AllOf(HasSubstr("program.cu(2)"), HasSubstr("\"src\" is undefined")));
  }
  EXPECT_THAT(cache_.files(), IsEmpty());
}

TEST_F(CompilerTest, TheSecondCompilationComesFromTheCache) {
  const Binary first = compile(nvrtc(), two_kernels(), oldest());
  const Binary second = compile(unable_to_compile(), two_kernels(), oldest());
  EXPECT_THAT(first.symbols, SizeIs(2));
  EXPECT_EQ(second.symbols, first.symbols);
  EXPECT_EQ(second.cubin, first.cubin);
}

TEST_F(CompilerTest, AChangeToAnyInputMissesTheCache) {
  const Program program = two_kernels();
  const Nvrtc cached = unable_to_compile();
  Nvrtc another = cached;
  another.identity += " patched";
  compile(nvrtc(), program, oldest());

  EXPECT_NO_THROW(compile(cached, program, oldest()));
  EXPECT_THROW(compile(another, program, oldest()), Error);
  EXPECT_THROW(compile(cached, program, nvrtc().architectures.back()), Error);
  EXPECT_THROW(compile(cached, {program.source + " ", program.kernels}, oldest()), Error);
  EXPECT_THROW(compile(cached, {program.source, {"put<1>"}}, oldest()), Error);
  EXPECT_THROW(compile(cached, {program.source, {"put<2>", "put<1>"}}, oldest()), Error);
}

TEST_F(CompilerTest, ADamagedEntryIsCompiledAgainAndRepaired) {
  const Binary first = compile(nvrtc(), two_kernels(), oldest());
  ASSERT_THAT(cache_.files(), SizeIs(1));
  std::filesystem::resize_file(cache_.files().front(), first.cubin.size() / 2);

  EXPECT_EQ(compile(nvrtc(), two_kernels(), oldest()).symbols, first.symbols);
  EXPECT_THAT(compile(unable_to_compile(), two_kernels(), oldest()).cubin, SizeIs(first.cubin.size()));
}

TEST_F(CompilerTest, DeeplyNestedSourceCompilesFromAThreadWithASmallStack) {
  constexpr size_t kDepth = 1000;
  std::string source = "__device__ float g(float x) { return x + 1; }\n__global__ void f(float* v) { *v = ";
  for (size_t level = 0; level < kDepth; ++level) {
    source += "g(";
  }
  source += "*v" + std::string(kDepth, ')') + "; }";

  Binary binary;
  system::run_with_stack(256 * kKiB, [&] { binary = compile(nvrtc(), {source, {"f"}}, oldest()); });
  EXPECT_THAT(binary.symbols, SizeIs(1));
}

rlimit stack_limit() {
  rlimit limit{};
  EXPECT_EQ(getrlimit(RLIMIT_STACK, &limit), 0);
  return limit;
}

// NVRTC would raise the limit only while it compiles, so it is watched meanwhile.
TEST_F(CompilerTest, LeavesTheStackLimitAlone) {
  if (std::pair(nvrtc().major, nvrtc().minor) < std::pair(12, 4)) {
    GTEST_SKIP() << "NVRTC before 12.4 cannot be told to";
  }
  const rlimit usual = stack_limit();
  const rlimit lowered{std::min<rlim_t>(usual.rlim_cur / 2, 4 * kMiB), usual.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_STACK, &lowered), 0);

  auto compiling = std::async(std::launch::async, [] { compile(nvrtc(), two_kernels(), oldest()); });
  std::set<rlim_t> seen;
  while (compiling.wait_for(std::chrono::microseconds(100)) != std::future_status::ready) {
    seen.insert(stack_limit().rlim_cur);
  }
  seen.insert(stack_limit().rlim_cur);
  EXPECT_EQ(setrlimit(RLIMIT_STACK, &usual), 0);

  compiling.get();
  EXPECT_THAT(seen, testing::ElementsAre(lowered.rlim_cur));
}

// Keeps another thread inside a library for as long as a test needs.
struct Pause {
  std::binary_semaphore reached{0};
  std::binary_semaphore over{0};
};

void pause_for_fork() {
  immortal<Pause>().reached.release();
  immortal<Pause>().over.acquire();
}

// `in_parent` runs on another thread, and calls pause_for_fork() once.
void fork_during(const std::function<void()>& in_parent, const std::function<void()>& in_child) {
  auto paused = std::async(std::launch::async, in_parent);
  immortal<Pause>().reached.acquire();
  in_forked_child(in_child);
  immortal<Pause>().over.release();
  paused.get();
}

void expect_refusal_for_fork(const std::function<void()>& call) {
  EXPECT_THAT(call, testing::Throws<Error>(AllOf(
                        testing::Property(&Error::code, BELAY_ERROR_UNAVAILABLE),
                        testing::Property(&Error::what, HasSubstr("forked while another thread was compiling")))));
}

struct QuickTable {
  explicit QuickTable(int major_version) : major(major_version) {}
  int major;
};

struct SlowTable {
  explicit SlowTable(int /*major_version*/) { pause_for_fork(); }
};

TEST_F(CompilerTest, AChildForkedDuringACompileHasOnlyTheCache) {
  const Binary cached = compile(nvrtc(), two_kernels(), oldest());
  const auto compile_another = [](const Nvrtc& with) { compile(with, {"__global__ void f() {}", {"f"}}, oldest()); };
  Nvrtc slow = nvrtc();
  slow.compile_program = [](nvrtcProgram program, int count, const char* const* options) {
    pause_for_fork();
    return nvrtc().compile_program(program, count, options);
  };

  fork_during([&] { compile_another(slow); },
              [&] {
                expect_refusal_for_fork([&] { compile_another(nvrtc()); });
                in_forked_child([&] { expect_refusal_for_fork([&] { compile_another(nvrtc()); }); });
                EXPECT_EQ(compile(nvrtc(), two_kernels(), oldest()).cubin, cached.cubin);
              });
}

TEST_F(CompilerTest, AChildForkedWhileALibraryLoadsDoesNotWaitForIt) {
  const auto load = [] { compiler::table_for<SlowTable>(13); };
  fork_during(load, [&] { expect_refusal_for_fork(load); });
}

TEST_F(CompilerTest, AChildForkedAfterACompileIsNotRefusedEvenIfThatFailed) {
  compile(nvrtc(), two_kernels(), oldest());
  EXPECT_THROW(compile(unable_to_compile(), {"", {}}, oldest()), Error);
  in_forked_child([] { EXPECT_EQ(compiler::table_for<QuickTable>(13).major, 13); });
}

}  // namespace
}  // namespace belay::test
