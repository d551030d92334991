// One text for both contenders: HIP gets OpenCL's words from these lines.
#ifdef __HIPCC_RTC__
#define kernel extern "C" __global__
#define __global
#define local __shared__
#define barrier(fence) __syncthreads()
#define atomic_inc(p) atomicAdd(p, 1)
#define get_local_id(axis) (axis ? threadIdx.y : threadIdx.x)
#define get_group_id(axis) (axis ? blockIdx.y : blockIdx.x)
#endif

#define BLOCK 256
#define TILE 16

kernel void saxpy(__global float *out, int n, float a, __global const float *x,
                  __global const float *y) {
  int i = get_group_id(0) * BLOCK + get_local_id(0);
  if (i < n) out[i] = a * x[i] + y[i];
}

kernel void sigmoid(__global float *out, __global const float *x) {
  int i = get_group_id(0) * BLOCK + get_local_id(0);
  out[i] = x[i] / (1 + exp(-x[i]));
}

// Neighbouring threads take very different numbers of steps.
kernel void collatz(__global int *out) {
  int i = get_group_id(0) * BLOCK + get_local_id(0), steps = 0;
  for (unsigned n = i + 1; n != 1; steps++) n = n & 1 ? 3 * n + 1 : n >> 1;
  out[i] = steps;
}

kernel void histogram(__global int *bins, __global const float *x) {
  atomic_inc(&bins[(int)x[get_group_id(0) * BLOCK + get_local_id(0)]]);
}

kernel void product(__global float *c, int n, __global const float *a, __global const float *b) {
  local float left[TILE][TILE];
  local float right[TILE][TILE];
  int x = get_local_id(0), y = get_local_id(1);
  int column = get_group_id(0) * TILE + x, row = get_group_id(1) * TILE + y;
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}

// The sum of each block, by a tree in the block's shared memory.
kernel void reduction(__global float *sums, __global const float *in) {
  local float partial[BLOCK];
  int i = get_local_id(0);
  partial[i] = in[get_group_id(0) * BLOCK + i];
  for (int step = BLOCK / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < step) partial[i] += partial[i + step];
  }
  if (i == 0) sums[get_group_id(0)] = partial[0];
}
