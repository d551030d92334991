// Kernels for InstructionChecks.
#include <hip/hip_cooperative_groups.h>

extern "C" __global__ void grid_barrier(int *sums, int rounds) {
  volatile int *slots = sums + gridDim.x;
  for (int round = 1; round <= rounds; round++) {
    if (threadIdx.x == 0) slots[blockIdx.x] = round;
    cooperative_groups::this_grid().sync();
    for (int other = 0; threadIdx.x == 0 && other < gridDim.x; other++) sums[blockIdx.x] += slots[other];
    cooperative_groups::this_grid().sync();
  }
}

// Every thread reads what the first then overwrites, with only the time of a root in between.
extern "C" __global__ void keeping_pace(float *out) {
  __shared__ volatile float pivot;
  if (threadIdx.x == 0) pivot = 256;
  __syncthreads();
  float root = sqrtf(pivot);
  if (threadIdx.x == 0) pivot = root;
  out[threadIdx.x] = root;
}

extern "C" __global__ void hardware_add(float *sum) { unsafeAtomicAdd(sum, 1); }

#ifdef __gfx950__
template <class T, int n> using Vector = T __attribute__((ext_vector_type(n)));
#define IN_LDS(T, address) (__attribute__((address_space(3))) T *)(address)

// Each lane reads its own 8 bytes of a tile.
extern "C" __global__ void transposed(const long *tile, long *out) {
  __shared__ long copy[64];
  copy[threadIdx.x] = tile[threadIdx.x];
  __syncthreads();
  typedef Vector<short, 4> Shorts;
  typedef Vector<int, 2> Ints;
  out[threadIdx.x] = (long)__builtin_amdgcn_ds_read_tr16_b64_v4i16(IN_LDS(Shorts, copy + threadIdx.x));
  out[64 + threadIdx.x] = (long)__builtin_amdgcn_ds_read_tr8_b64_v2i32(IN_LDS(Ints, copy + threadIdx.x));
  out[128 + threadIdx.x] = (long)__builtin_amdgcn_ds_read_tr4_b64_v2i32(IN_LDS(Ints, copy + threadIdx.x));
}

// The selectors are those of clang's builtins, so the compiler says what op_sel means.
extern "C" __global__ void scaled(const float *in, int *out, float *back) {
  float scale = in[32];
  out[0] = __builtin_amdgcn_cvt_scalef32_pk_fp4_f32(0x11111111, in[2], in[3], scale, 1);
  out[1] = __builtin_amdgcn_cvt_scalef32_pk_fp4_f32(0x11111111, in[2], in[3], scale, 2);
  Vector<short, 2> old = {0x1111, 0x1111};
  out[2] = (int)__builtin_amdgcn_cvt_scalef32_pk_fp8_f32(old, in[2], in[3], scale, true);
  out[3] = __builtin_amdgcn_cvt_scalef32_sr_bf8_f32(0x11111111, in[9], 0xffffffff, scale, 1);
  auto pair = __builtin_amdgcn_cvt_scalef32_pk_f32_fp4(out[1], scale, 2);
  back[32] = pair[0];
  back[33] = pair[1];
  back[34] = __builtin_amdgcn_cvt_scalef32_f32_fp8(out[2], scale, 2);
  back[35] = __builtin_amdgcn_cvt_scalef32_f16_fp8(Vector<_Float16, 2>(0), out[2], scale, 3, true)[1];
  typedef Vector<float, 16> Floats;
  auto six = __builtin_amdgcn_cvt_scalef32_2xpk16_fp6_f32(*(Floats *)in, *(Floats *)(in + 16), scale);
  *(Vector<float, 32> *)back = __builtin_amdgcn_cvt_scalef32_pk32_f32_fp6(six, scale);
}
#endif
