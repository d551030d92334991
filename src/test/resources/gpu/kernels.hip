// The kernels of the GPU checks, in one file so that one compile serves them all.
#include <hip/hip_runtime.h>
#include <rocm_loader.h>

__device__ int counter = 41;
__constant__ float table[4] = {1, 2, 3, 4};

struct Pair {
  char tag;
  double value;
};

extern "C" __global__ void short_floats(const float *in, rocm_loader::half *halves,
                                        rocm_loader::bfloat16 *bfloats, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  halves[i] = in[i];
  bfloats[i] = in[i];
  rocm_loader::half twice = halves[i];
  twice += twice;
  out[2 * i] = twice;
  out[2 * i + 1] = bfloats[i];
}

extern "C" __global__ void saxpy(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

extern "C" __global__ void nothing() {}

extern "C" __global__ void every_kind(char c, Pair p, double *out, short s, bool b, long long l,
                                      double d, int *absent) {
  double all[] = {(double)c, (double)p.tag, p.value, (double)s, (double)b, (double)l, d, (double)!absent};
  for (int i = 0; i < 8; i++) out[i] = all[i];
}

// Order shows in the result: 1 then 2 gives 12.
extern "C" __global__ void append(long long *digits, int digit) { *digits = *digits * 10 + digit; }

extern "C" __global__ void copy_int(const int *in, int *out) { *out = *in; }

extern "C" __global__ void set_through(int *const *table, int index, int value) {
  *table[index] = value;
}

extern "C" __global__ void count(int i) { counter += (int)table[i]; }

extern "C" __global__ __launch_bounds__(128) void reverse(int *data, int n) {
  __shared__ int fixed[256];
  extern __shared__ int dynamic[];
  fixed[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  dynamic[n - 1 - threadIdx.x] = fixed[blockDim.x - 1 - threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = dynamic[n - 1 - threadIdx.x];
}

// It gives up after some seconds, so that a failed check cannot hang a real GPU.
extern "C" __global__ void spin_until(volatile int *flag) {
  for (long long start = clock64(); *flag == 0 && clock64() - start < (1ll << 34);) {
  }
}

extern "C" __global__ void waves(int *out) {
  __shared__ int mail[128];
  int t = threadIdx.x;
  mail[t] = 1000 + t;
  wave::barrier();
  int all[] = {wave::size, wave::lane(), wave::shuffle(t, 3), wave::shuffle_xor(t, 5),
               wave::shuffle_up(t, 2), wave::shuffle_down(t, 2), mail[t ^ 1]};
  for (int i = 0; i < 7; i++) out[7 * t + i] = all[i];
}

// The platform's own operation, then the emulation.
extern "C" __global__ void packed(int n, const unsigned *as, const unsigned *bs, unsigned *out) {
  using namespace rocm_loader;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned a = as[i], b = bs[i];
  unsigned all[] = {__vcmpgtu2(a, b), packed_greater<16>(a, b), __vcmpgtu4(a, b), packed_greater<8>(a, b),
                    __vminu2(a, b),   packed_min<16>(a, b),     __vminu4(a, b),   packed_min<8>(a, b),
                    __vmaxu2(a, b),   packed_max<16>(a, b),     __vmaxu4(a, b),   packed_max<8>(a, b)};
  for (int k = 0; k < 12; k++) out[12 * i + k] = all[k];
}

template <typename T, int N>
__global__ void store(T *out) {
  *out = N;
}
