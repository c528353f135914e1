// The C library: what the device has of it, and the host's headers that nvcc includes unasked.
#pragma once

extern "C" {
// clang turns a call of `printf` into one of `vprintf`.
__device__ int printf(const char *, ...);
__device__ void *malloc(size_t);
__device__ void free(void *);
__device__ __attribute__((noreturn)) void __assertfail(const char *, const char *, unsigned,
                                                       const char *, size_t);
}
__DEVICE void *memcpy(void *__to, const void *__from, size_t __n) {
  return __builtin_memcpy(__to, __from, __n);
}
__DEVICE void *memset(void *__to, int __byte, size_t __n) { return __builtin_memset(__to, __byte, __n); }
__DEVICE long clock() { return (unsigned)__nvvm_read_ptx_sreg_clock(); }
__DEVICE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }

// As a failed assertion, it reaches the host.
__DEVICE void __trap(const char *__file = __builtin_FILE(), unsigned __line = __builtin_LINE()) {
  __assertfail("no trap", __file, __line, "__trap()", 1);
}

// What `assert` calls on Linux, and on macOS.
__DEVICE void __assert_fail(const char *__test, const char *__file, unsigned __line, const char *__in) {
  __assertfail(__test, __file, __line, __in, 1);
}
__DEVICE void __assert_rtn(const char *__in, const char *__file, int __line, const char *__test) {
  __assertfail(__test, __file, __line, __in, 1);
}

// A file with only kernels in it compiles where the host has no headers.
#if __has_include(<cstdlib>) && __has_include(<stdio.h>)
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#endif
