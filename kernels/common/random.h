// Counter-based random numbers: Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as
// 1, 2, 3" (2011). A draw is a function of its seed and index alone, so threads, devices and order cannot change it.
#pragma once

#include "kernels/common/common.h"

namespace belay::kernels {

struct RandomBits {
  u64 first;
  u64 second;
};

// Each `series` is an independent sequence.
BELAY_SHARED RandomBits random_bits(u64 seed, u64 index, u64 series = 0) {
  constexpr int kRounds = 10;
  constexpr u64 kMultipliers[]{0xD2511F53, 0xCD9E8D57};
  constexpr u32 kKeySteps[]{0x9E3779B9, 0xBB67AE85};

  u32 key[]{static_cast<u32>(seed), static_cast<u32>(seed >> 32)};
  u32 words[]{static_cast<u32>(index), static_cast<u32>(index >> 32), static_cast<u32>(series),
              static_cast<u32>(series >> 32)};
  for (int round = 0; round < kRounds; ++round) {
    const u64 low = kMultipliers[0] * words[0];
    const u64 high = kMultipliers[1] * words[2];
    words[0] = static_cast<u32>(high >> 32) ^ words[1] ^ key[0];
    words[1] = static_cast<u32>(high);
    words[2] = static_cast<u32>(low >> 32) ^ words[3] ^ key[1];
    words[3] = static_cast<u32>(low);
    key[0] += kKeySteps[0];
    key[1] += kKeySteps[1];
  }
  return {u64{words[0]} << 32 | words[1], u64{words[2]} << 32 | words[3]};
}

// A caller's seed, from Work::seed. In a recording it advances by kStep at each replay.
struct Seed {
  static constexpr u64 kStep = 0x9E3779B97F4A7C15;  // 2^64 over the golden ratio, so nearby seeds do not soon meet

  u64 given;
  const u64* replays;  // null outside a recording
};

BELAY_SHARED RandomBits random_bits(Seed seed, u64 index, u64 series = 0) {
  return random_bits(seed.replays == nullptr ? seed.given : seed.given + *seed.replays * Seed::kStep, index, series);
}

// In [0, 1), from as many of the top bits as T holds exactly.
template <class T>
BELAY_SHARED T unit_uniform(u64 bits) {
  constexpr int kDigits = sizeof(T) == sizeof(f32) ? 24 : 53;
  return static_cast<T>(bits >> (64 - kDigits)) / static_cast<T>(u64{1} << kDigits);
}

// In [0, bound): the integer part of the bound times a fraction of 128 bits.
BELAY_SHARED u64 below(u64 bound, RandomBits bits) {
  using Wide = __uint128_t;
  return static_cast<u64>((Wide{bits.first} * bound + (Wide{bits.second} * bound >> 64)) >> 64);
}

template <class T>
struct UniformRange {
  T low;
  T width;
  T greatest;  // rounding must not reach the upper bound

  [[nodiscard]] BELAY_SHARED T draw(u64 bits) const { return lesser(low + unit_uniform<T>(bits) * width, greatest); }
};

// The Box-Muller transform. The radius uses 63 bits, which lets f32 reach as far into the tails as f64.
template <class T>
BELAY_SHARED T standard_normal(RandomBits bits) {
  const T above_zero = static_cast<T>(bits.first >> 1 | 1) / static_cast<T>(u64{1} << 63);
  return sqrt(-2 * log(above_zero)) * cos(static_cast<T>(6.283185307179586) * unit_uniform<T>(bits.second));
}

}  // namespace belay::kernels
