// The functions are templates so that a kernel's own version of one, written for want of it, wins.
#ifndef __belay_string_h
#define __belay_string_h

#include <stddef.h>

template <int = 0>
__device__ inline size_t strlen(const char* __s) {
  size_t __n = 0;
  while (__s[__n] != 0) {
    ++__n;
  }
  return __n;
}

template <int = 0>
__device__ inline int memcmp(const void* __a, const void* __b, size_t __n) {
  for (size_t __i = 0; __i < __n; ++__i) {
    const int __d = ((const unsigned char*)__a)[__i] - ((const unsigned char*)__b)[__i];
    if (__d != 0) {
      return __d;
    }
  }
  return 0;
}

template <int = 0>
__device__ inline int strncmp(const char* __a, const char* __b, size_t __n) {
  for (size_t __i = 0; __i < __n; ++__i) {
    const int __d = (unsigned char)__a[__i] - (unsigned char)__b[__i];
    if (__d != 0 || __a[__i] == 0) {
      return __d;
    }
  }
  return 0;
}

template <int = 0>
__device__ inline int strcmp(const char* __a, const char* __b) {
  return strncmp<>(__a, __b, ~(size_t)0);
}

#endif
