// CUDA's bfloat16 is HIP's, whose functions have the same names.
#ifndef ROCM_LOADER_CUDA_BF16_H
#define ROCM_LOADER_CUDA_BF16_H
#include <cuda_fp16.h>
#include <hip/hip_bf16.h>

typedef __hip_bfloat16 __nv_bfloat16, nv_bfloat16;
typedef __hip_bfloat162 __nv_bfloat162, nv_bfloat162;
typedef __hip_bfloat16_raw __nv_bfloat16_raw;
typedef __hip_bfloat162_raw __nv_bfloat162_raw;

template <int = 0>
__host__ __device__ inline nv_bfloat16 __float2bfloat16_rn(float x) {
  return __float2bfloat16(x);
}
template <int = 0>
__host__ __device__ inline nv_bfloat162 __floats2bfloat162_rn(float low, float high) {
  return nv_bfloat162(__float2bfloat16(low), __float2bfloat16(high));
}
template <int = 0>
__host__ __device__ inline nv_bfloat162 __float2bfloat162_rn(float x) {
  return __floats2bfloat162_rn(x, x);
}
template <int = 0>
__host__ __device__ inline nv_bfloat162 make_bfloat162(nv_bfloat16 low, nv_bfloat16 high) {
  return nv_bfloat162(low, high);
}

template <int = 0>
__device__ inline nv_bfloat16 atomicAdd(nv_bfloat16 *at, nv_bfloat16 value) {
  return rocm_loader::cuda::add_atomically(at, value);
}
template <int = 0>
__device__ inline nv_bfloat162 atomicAdd(nv_bfloat162 *at, nv_bfloat162 value) {
  return rocm_loader::cuda::add_atomically(at, value);
}

#endif
