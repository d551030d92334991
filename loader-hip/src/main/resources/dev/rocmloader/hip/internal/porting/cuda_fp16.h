// CUDA's half precision is HIP's, which HIPRTC has built in.
#ifndef ROCM_LOADER_CUDA_FP16_H
#define ROCM_LOADER_CUDA_FP16_H
#ifndef __HIPCC_RTC__
#include <hip/hip_fp16.h>
#endif

namespace rocm_loader {
namespace cuda {

// For a type of 2 or 4 bytes, by swapping the word that holds it.
template <class T>
__device__ inline T add_atomically(T *at, T value) {
  unsigned shift = ((unsigned long long)at & 2) * 8, mask = ~0u >> (32 - 8 * sizeof(T));
  unsigned *word = (unsigned *)((char *)at - shift / 8);
  for (unsigned seen = __atomic_load_n(word, __ATOMIC_RELAXED);;) {
    unsigned bits = seen >> shift;
    T old;
    __builtin_memcpy((void *)&old, &bits, sizeof(T));
    T sum = old + value;
    __builtin_memcpy(&bits, (const void *)&sum, sizeof(T));
    unsigned found = atomicCAS(word, seen, (seen & ~(mask << shift)) | (bits & mask) << shift);
    if (found == seen) return old;
    seen = found;
  }
}

}  // namespace cuda
}  // namespace rocm_loader

template <int = 0>
__device__ inline __half atomicAdd(__half *at, __half value) {
  return rocm_loader::cuda::add_atomically(at, value);
}
template <int = 0>
__device__ inline __half2 atomicAdd(__half2 *at, __half2 value) {
  return rocm_loader::cuda::add_atomically(at, value);
}

#endif
