// Makes the library's own operator new fail, on any of its threads. The names are ones that its version script exports.
#pragma once

#include <cstdint>

extern "C" {

// Fails `times` allocations in a row, from the `nth`, which is counted from 1 and from now.
void belay_test_fail_allocations(uint64_t nth, uint64_t times);

// Withdraws the request, and says whether any allocation failed.
bool belay_test_stop_failing_allocations();
}
