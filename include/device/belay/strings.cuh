// What a kernel sees of a string set. Every module that Belay compiles can include it, and so can code for nvcc.
#pragma once

// One string, as its code points after normalisation.
struct belay_code_points {
  const unsigned* code_points;
  unsigned length;

  __device__ unsigned operator[](unsigned index) const { return code_points[index]; }
};

// A string set, as a kernel's parameter.
struct belay_strings {
  __device__ unsigned long long size() const { return count_; }

  __device__ belay_code_points operator[](unsigned long long index) const {
    return {text_ + 4ULL * extents_[2 * index], extents_[2 * index + 1]};
  }

 private:
  // A launch fills these in, so their layout is fixed.
  const unsigned* text_;
  const unsigned* extents_;  // for each string, a quarter of its offset in the text, and its length
  unsigned long long count_;
};
