#include "backends/cpu/instruction_set.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "system/system.h"

namespace belay::cpu {
namespace {

constexpr std::array<std::string_view, 3> kNames{"baseline", "avx2", "avx512"};

InstructionSet supported() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("x86-64-v4")) {
    return InstructionSet::kAvx512;
  }
  return __builtin_cpu_supports("x86-64-v3") ? InstructionSet::kAvx2 : InstructionSet::kBaseline;
#else
  return InstructionSet::kBaseline;
#endif
}

InstructionSet allowed() {
  const std::string name = system::environment("BELAY_CPU_ISA").value_or(std::string(kNames.back()));
  const auto* const found = std::ranges::find(kNames, name);
  if (found == kNames.end()) {
    fail(BELAY_ERROR_ARGUMENT, "BELAY_CPU_ISA is '{}'; it may be baseline, avx2 or avx512", name);
  }
  return static_cast<InstructionSet>(found - kNames.begin());
}

}  // namespace

InstructionSet instruction_set() {
  static const InstructionSet chosen = std::min(supported(), allowed());
  return chosen;
}

std::string_view name_of(InstructionSet set) { return kNames[static_cast<size_t>(set)]; }

}  // namespace belay::cpu
