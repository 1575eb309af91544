// Any bytes, read as PTX, are refused with a typed error or give plans that can be used.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "base/error.h"
#include "user_kernels/checks/checks.h"

namespace {

namespace checks = belay::checks;

void require(bool condition) {
  if (!condition) {
    std::abort();
  }
}

std::optional<checks::Rewritten> try_to_rewrite(std::string_view text) {
  try {
    return checks::rewrite(text, {.max_threads = 1024});
  } catch (const belay::Error& error) {
    require(error.code() == BELAY_ERROR_COMPILE);
    return std::nullopt;
  }
}

void use(const checks::KernelPlan& plan) {
  const checks::Region regions[] = {{0x7F0000000000, 64, true, {}, std::nullopt}};
  const checks::Launch launch{.regions = regions, .record = 8, .stop_word = 8, .heap_state = 8, .stack_bytes = 4096};
  require(checks::bind(plan, launch).parameter.size() == plan.parameter_bytes);
  for (const checks::Site& site : plan.sites) {
    const std::optional<checks::Fault> fault = checks::decode({.site = site.id + 1}, plan, regions);
    require(fault && fault->site.id == site.id);
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (const auto rewritten = try_to_rewrite({reinterpret_cast<const char*>(data), size})) {
    for (const checks::KernelPlan& plan : rewritten->kernels) {
      use(plan);
    }
  }
  return 0;
}
