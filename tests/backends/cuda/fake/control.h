// A fake NVIDIA driver and cuBLAS, which run Belay's real CUDA code on a host with no GPU. This is the tests' side.
//
// The fake is as unhelpful as CUDA's rules allow. Work runs only when the host waits for it, and then the newest goes
// first. New memory holds rubbish, and the host cannot touch device memory. Whatever a real driver would let pass by
// luck is noted as a problem: a race, a use after free, a pointer to the caller's memory, the wrong current context.
// The host's own use of staging memory is out of its sight; a mistake there shows as wrong values.
//
// A kernel whose cubin carries its PTX (see compilers.cpp) runs in Belay's interpreter; any other gets a stand-in. With
// BELAY_FAKE_CARD set, any suite can use the fake as its GPU: a problem then aborts the program, and work also runs
// once the host has asked whether it is done.
#pragma once

#include <cuda.h>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "backends/cuda/fake/cards.h"

namespace belay::fake {

// What a cuBLAS handle takes of the device's memory, as on an H100.
inline constexpr uint64_t kBlasHandleBytes = 64 * kMiB;

// There is one card unless this is called. Belay looks only once in a process.
void install(std::vector<Card> cards);

// Allocations that would take more than this in all find the device full.
void set_capacity(uint64_t bytes);

// A context that is not a primary one, such as another library might make current.
CUcontext foreign_context();

// A call that fails does nothing, except that one which releases something still releases it.
struct Failure {
  std::string function{};  // such as "cuMemAlloc"; "" for any but the three that only manage the thread's context
  uint64_t nth = 1;        // counted from now
  uint64_t times = 1;      // in a row
  CUresult result = CUDA_ERROR_OPERATING_SYSTEM;
  bool sticky = false;  // the device faults, and every later call gives the same result
};

// Replaces any earlier request.
void fail(Failure failure);

// Withdraws the request. Returns the function that it last made fail, or "".
std::string stop_failing();

// As when another library's kernel has faulted.
void fault_now(CUresult result);

using Counts = std::map<std::string, uint64_t>;

// Calls by function, since the counts were last taken.
Counts take_calls();

// Launches that succeeded, by the kernel's symbol, since the counts were last taken.
Counts take_launches();

// In any direction, since the count was last taken.
uint64_t take_copied_bytes();

// By kind: "device memory", "pinned memory", "stream", "event" and "cuBLAS handle". A kind with none is left out.
Counts live_resources();
Counts peak_resources();

// Copies, memsets, launches and products that nothing has waited for, and so have not run.
uint64_t queued_work();

std::vector<std::string> take_problems();

// Forgets everything but the cards and the loaded kernels, which Belay keeps for the life of the process.
void reset();

}  // namespace belay::fake
