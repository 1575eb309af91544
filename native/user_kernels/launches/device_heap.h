// What users' kernels share across a whole GPU, whichever context launches them: the heap of their malloc, and the size
// of their stacks.
#pragma once

#include "core/stream.h"
#include "user_kernels/checks/checks.h"

namespace belay::launches {

// Refuses once a checked kernel has allocated.
void set_kernel_heap_bytes(Context& context, uint64_t bytes);

// The stacks never shrink, since queued and recorded launches rely on the size that they saw.
void reserve_kernel_stack_bytes(Context& context, uint64_t bytes);

// Fills in the launch's heap and stack members, after setting up what the plan needs of them.
void provide_heap_and_stack(Stream& stream, const checks::KernelPlan& plan, checks::Launch& launch);

}  // namespace belay::launches
