// For tests of what a process does only once, such as finding its GPUs, starting NVRTC or losing a device.
#pragma once

#include <filesystem>
#include <functional>

namespace belay::test {

// The folder that holds bin/ and lib/, wherever it has been copied to.
std::filesystem::path build_folder();

// Has Belay look for NVIDIA's libraries there before anywhere else.
void search_first(const std::filesystem::path& folder);

// Runs `body` in a new process, which must meet every expectation, print nothing and exit normally. That process
// repeats the test up to this call, so a test should do nothing else.
void in_new_process(const std::function<void()>& body);

}  // namespace belay::test
