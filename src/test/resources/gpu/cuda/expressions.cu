// Evaluates the expressions of a list beside this file. Each line of that has the CRC-32 of the
// results on an NVIDIA H200, and then the expression.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_fp16.h>
namespace cg = cooperative_groups;

// The platforms give different NaNs.
__device__ unsigned long long bits(double x) { return x != x ? 1 : __double_as_longlong(x); }
__device__ unsigned long long bits(float x) { return bits((double)x); }
template <class T>
__device__ unsigned long long bits(T x) { return x; }

#define KEEP(...) out[i] = bits(__VA_ARGS__), out += n;

extern "C" __global__ void evaluate(int n, const unsigned *in, unsigned *scratch, unsigned long long *out) {
  __shared__ unsigned shared[128];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned a = in[i], b = in[n + i], c = in[2 * n + i], *mine = scratch + i;
  unsigned long long wide = (unsigned long long)a << 32 | b;
  float x = (int)a * 0x1p-27f, y = (int)b * 0x1p-27f, z = (int)c * 0x1p-27f;
  float any = __uint_as_float(a);
  cg::thread_block block = cg::this_thread_block();
  auto warp = cg::tiled_partition<32>(block);
  auto tile = cg::tiled_partition<8>(block);
#include "list.h"
}
