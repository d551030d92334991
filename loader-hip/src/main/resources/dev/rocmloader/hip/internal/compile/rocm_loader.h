// One source for wave32, wave64 and CUDA. Every compile can include this header, and has
// ROCM_LOADER_WAVE_SIZE defined for its target.
#ifndef ROCM_LOADER_H
#define ROCM_LOADER_H

#define ROCM_LOADER_INLINE __device__ inline

// Every lane of the wave must take part in these.
namespace wave {

constexpr int size = ROCM_LOADER_WAVE_SIZE;

// This thread's place in its wave.
ROCM_LOADER_INLINE int lane() {
  return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % size;
}

#ifdef __CUDACC_RTC__
#define ROCM_LOADER_SHUFFLE(kind, ...) __shfl##kind##_sync(0xffffffffu, __VA_ARGS__, size)
#else
#define ROCM_LOADER_SHUFFLE(kind, ...) __shfl##kind(__VA_ARGS__, size)
#endif

// Makes each lane's writes to workgroup memory visible to the others.
ROCM_LOADER_INLINE void barrier() {
#ifdef __CUDACC_RTC__
  __syncwarp();
#else
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#endif
}

// The value of another lane. Where up or down leaves the wave, a lane gets its own.
template <typename T>
ROCM_LOADER_INLINE T shuffle(T value, int from) {
  return ROCM_LOADER_SHUFFLE(, value, from);
}
template <typename T>
ROCM_LOADER_INLINE T shuffle_xor(T value, int mask) {
  return ROCM_LOADER_SHUFFLE(_xor, value, mask);
}
template <typename T>
ROCM_LOADER_INLINE T shuffle_up(T value, unsigned distance) {
  return ROCM_LOADER_SHUFFLE(_up, value, distance);
}
template <typename T>
ROCM_LOADER_INLINE T shuffle_down(T value, unsigned distance) {
  return ROCM_LOADER_SHUFFLE(_down, value, distance);
}

}  // namespace wave

// CUDA's packed operations in plain C++, for lanes of 8 or 16 bits.
namespace rocm_loader {

// All ones in each lane where a is greater than b.
template <int bits>
ROCM_LOADER_INLINE unsigned packed_greater(unsigned a, unsigned b) {
  constexpr unsigned ones = (1u << bits) - 1;
  constexpr unsigned tops = 0xffffffffu / ones << (bits - 1);
  // The top bit of a lane of `low` says b >= a for the other bits; no borrow leaves a lane.
  unsigned low = (b | tops) - (a & ~tops);
  unsigned greater = ((a & ~b) | (~(a ^ b) & ~low)) & tops;
  return (greater >> (bits - 1)) * ones;
}
template <int bits>
ROCM_LOADER_INLINE unsigned packed_min(unsigned a, unsigned b) {
  return a ^ ((a ^ b) & packed_greater<bits>(a, b));
}
template <int bits>
ROCM_LOADER_INLINE unsigned packed_max(unsigned a, unsigned b) {
  return b ^ ((a ^ b) & packed_greater<bits>(a, b));
}

}  // namespace rocm_loader

// Macros, so that they cannot clash with a HIP that comes to declare these.
#ifndef __CUDACC_RTC__
#define __vcmpgtu2 rocm_loader::packed_greater<16>
#define __vcmpgtu4 rocm_loader::packed_greater<8>
#define __vminu2 rocm_loader::packed_min<16>
#define __vminu4 rocm_loader::packed_min<8>
#define __vmaxu2 rocm_loader::packed_max<16>
#define __vmaxu4 rocm_loader::packed_max<8>
#endif

#undef ROCM_LOADER_INLINE
#undef ROCM_LOADER_SHUFFLE

#endif
