// The threads that work on one small system: a part of a warp, or a whole block; on the host, a single thread.
//
// What a team computes does not depend on its size. All the teams of a warp make the same calls.
#pragma once

#include "kernels/solvers/conditioning.h"

#ifndef __CUDACC__
#include <algorithm>
#include <array>
#endif

namespace belay::kernels {

struct Interval {
  u32 begin;
  u32 end;
};

// Column-major.
struct Columns {
  f64* data;
  u32 stride;

  BELAY_SHARED f64* operator[](u32 column) const { return data + static_cast<u32>(column * stride); }
};

#ifdef __CUDACC__

// Its lanes go down a column, and its warps across the columns.
class Team {
 public:
  // `size` is a power of two.
  __device__ explicit Team(u32 size) : size_(size), rank_(threadIdx.x & (size - 1)) {}

  __device__ void sync() const { size_ > kWarpThreads ? __syncthreads() : __syncwarp(); }

  template <class Visitor>
  __device__ void each(Interval indices, Visitor visit) const {
    for (u32 index = indices.begin + rank_; index < indices.end; index += size_) {
      visit(index);
    }
  }

  // Neighbouring lanes take neighbours in a row, as most operands lie.
  template <class Visitor>
  __device__ void each_element(u32 rows, u32 columns, Visitor visit) const {
    each({0, rows * columns}, [&](u32 index) { visit(index / columns, index % columns); });
  }

  // Every thread gets the first index of the largest magnitude.
  __device__ u32 index_of_largest(const f64* values, Interval indices) const {
    u64 largest = 0;
    u32 best = indices.begin;
    const auto consider = [&](u64 magnitude, u32 index) {
      if (magnitude > largest || (magnitude == largest && index < best)) {
        largest = magnitude;
        best = index;
      }
    };
    for (u32 index = indices.begin + lane(); index < indices.end; index += lanes()) {
      consider(magnitude_bits(values[index]), index);
    }
    for (u32 distance = lanes() / 2; distance > 0; distance /= 2) {
      consider(__shfl_xor_sync(~0U, largest, distance), __shfl_xor_sync(~0U, best, distance));
    }
    return best;
  }

  // Subtracts from a block of `a` the product of the Depth columns and the Depth rows that start at `first`, term by
  // term. If Lower, the block is square and only its lower triangle need be right.
  template <u32 Depth, bool Lower>
  __device__ void subtract_product(Columns a, Interval rows, Interval columns, u32 first) const {
    constexpr u32 kInFlight = 2;  // the compiler cannot tell that a store leaves the next loads alone
    const u32 warps = (size_ + kWarpThreads - 1) / kWarpThreads;
    for (u32 row = rows.begin + lane(); row < rows.end; row += lanes()) {
      f64 left[Depth];
#pragma unroll
      for (u32 k = 0; k < Depth; ++k) {
        left[k] = a[first + k][row];
      }
      const u32 end = Lower ? row + 1 : columns.end;
      for (u32 start = columns.begin + rank_ / kWarpThreads * kInFlight; start < end; start += warps * kInFlight) {
        f64 results[kInFlight];
#pragma unroll
        for (u32 i = 0; i < kInFlight; ++i) {
          const f64* const column = a[start + i < end ? start + i : start];
          results[i] = column[row];
#pragma unroll
          for (u32 k = 0; k < Depth; ++k) {
            results[i] -= left[k] * column[first + k];
          }
        }
#pragma unroll
        for (u32 i = 0; i < kInFlight; ++i) {
          if (start + i < end) {
            a[start + i][row] = results[i];
          }
        }
      }
    }
  }

 private:
  __device__ u32 lanes() const { return lesser(size_, kWarpThreads); }
  __device__ u32 lane() const { return rank_ % kWarpThreads; }

  u32 size_;
  u32 rank_;
};

#else

class Team {
 public:
  void sync() const {}

  template <class Visitor>
  void each(Interval indices, Visitor visit) const {
    for (u32 index = indices.begin; index < indices.end; ++index) {
      visit(index);
    }
  }

  template <class Visitor>
  void each_element(u32 rows, u32 columns, Visitor visit) const {
    each({0, rows}, [&](u32 row) { each({0, columns}, [&](u32 column) { visit(row, column); }); });
  }

  [[nodiscard]] u32 index_of_largest(const f64* values, Interval indices) const {
    return indices.begin +
           static_cast<u32>(kernels::index_of_largest(values + indices.begin, indices.end - indices.begin));
  }

  template <u32 Depth, bool Lower>
  void subtract_product(Columns a, Interval rows, Interval columns, u32 first) const {
    each(columns, [&](u32 column) {
      f64* const target = a[column];
      std::array<f64, Depth> right{};
      std::copy_n(target + first, Depth, right.begin());
      for (u64 row = Lower ? column : rows.begin; row < rows.end; ++row) {
        f64 result = target[row];
        for (u32 k = 0; k < Depth; ++k) {
          result -= a[first + k][row] * right[k];
        }
        target[row] = result;
      }
    });
  }
};

#endif

}  // namespace belay::kernels
