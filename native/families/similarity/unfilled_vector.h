#pragma once

#include <memory>
#include <new>
#include <utility>
#include <vector>

namespace belay::similarity {

template <class T>
struct UnfilledAllocator : std::allocator<T> {
  UnfilledAllocator() = default;
  template <class Other>
  explicit UnfilledAllocator(const UnfilledAllocator<Other>& /*other*/) {}

  // With arguments, std::allocator_traits constructs as usual.
  static void construct(T* place) { new (place) T; }
};

// A vector whose new elements are not zeroed, so that its pages are first touched by the threads that fill it.
template <class T>
using UnfilledVector = std::vector<T, UnfilledAllocator<T>>;

}  // namespace belay::similarity
