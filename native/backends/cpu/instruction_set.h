// Picks among the builds of the CPU's inner loops.
//
// A file named *.simd.cpp is compiled once per instruction set, with BELAY_ISA naming that build's namespace. It
// defines one table of functions there, and must share no inline function with other files: the linker would keep one
// copy, perhaps an AVX-512 one, for all. A test checks this.
#pragma once

#include <cstdint>
#include <string_view>

namespace belay::cpu {

// The baseline is SSE2 on x86-64. On Arm it is Neon, and the only build.
enum class InstructionSet : uint8_t { kBaseline, kAvx2, kAvx512 };

// The best that the processor has and BELAY_CPU_ISA allows.
InstructionSet instruction_set();

std::string_view name_of(InstructionSet set);

}  // namespace belay::cpu

// Declares each build's `Table name`, and a function `name()` that returns the one to use.
#ifdef __x86_64__
#define BELAY_SIMD_TABLE(Table, name)             \
  namespace baseline {                            \
  extern const Table name;                        \
  }                                               \
  namespace avx2 {                                \
  extern const Table name;                        \
  }                                               \
  namespace avx512 {                              \
  extern const Table name;                        \
  }                                               \
  inline const Table& name() {                    \
    switch (::belay::cpu::instruction_set()) {    \
      case ::belay::cpu::InstructionSet::kAvx512: \
        return avx512::name;                      \
      case ::belay::cpu::InstructionSet::kAvx2:   \
        return avx2::name;                        \
      default:                                    \
        return baseline::name;                    \
    }                                             \
  }
#else
#define BELAY_SIMD_TABLE(Table, name) \
  namespace baseline {                \
  extern const Table name;            \
  }                                   \
  inline const Table& name() { return baseline::name; }
#endif
