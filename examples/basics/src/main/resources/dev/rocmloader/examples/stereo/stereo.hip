// One source for wave32, wave64 and CUDA. StereoMatcher.java defines the upper-case names.
#include <rocm_loader.h>

typedef unsigned char byte;

__device__ unsigned pixel(const byte *image, int w, int h, int x, int y) {
  return image[max(0, min(h - 1, y)) * w + max(0, min(w - 1, x))];
}

__device__ int wave_number() { return blockIdx.x * (blockDim.x / wave::size) + threadIdx.x / wave::size; }

__device__ int wave_min(int value) {
  for (int mask = wave::size / 2; mask > 0; mask /= 2) {
    value = min(value, wave::shuffle_xor(value, mask));
  }
  return value;
}

// A bit for each pixel within two of this one that is darker.
extern "C" __global__ void census(int w, int h, const byte *image, unsigned *out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  unsigned bits = 0;
  for (int i = 0; i < 25; i++) {
    bits |= (pixel(image, w, h, x + i % 5 - 2, y + i / 5 - 2) < image[y * w + x]) << i;
  }
  out[y * w + x] = bits;
}

// A wave walks one line, and its lanes share out the disparities.
extern "C" __global__ void aggregate(int w, int h, int dx, int dy, const unsigned *left,
                                     const unsigned *right, byte *out) {
  extern __shared__ __attribute__((aligned(16))) char lds[];
  int row = threadIdx.x / wave::size * DISPARITIES;
  short *previous = (short *)(lds + LDS_OFFSET_previous) + row;
  short *current = (short *)(lds + LDS_OFFSET_current) + row;

  int line = wave_number();
  if (line >= (dx ? h : w)) return;
  int x = dx > 0 ? 0 : dx < 0 ? w - 1 : line;
  int y = dy > 0 ? 0 : dy < 0 ? h - 1 : line;
  for (int d = wave::lane(); d < DISPARITIES; d += wave::size) previous[d] = 0;

  for (int least = 0; x >= 0 && x < w && y >= 0 && y < h; x += dx, y += dy) {
    wave::barrier();
    int mine = 1 << 30;
    for (int d = wave::lane(); d < DISPARITIES; d += wave::size) {
      int near = min((int)previous[max(d - 1, 0)], (int)previous[min(d + 1, DISPARITIES - 1)]);
      int best = min(min((int)previous[d], near + SMALL_PENALTY), least + LARGE_PENALTY);
      int cost = __popc(left[y * w + x] ^ right[y * w + max(x - d, 0)]) + best - least;
      current[d] = out[(size_t)(y * w + x) * DISPARITIES + d] = cost;
      mine = min(mine, cost);
    }
    least = wave_min(mine);
    short *spare = previous;
    previous = current;
    current = spare;
  }
}

// A wave finds one pixel's cheapest disparity; of equals, the smallest.
extern "C" __global__ void pick_winner(int pixels, const byte *costs, byte *out) {
  int i = wave_number();
  if (i >= pixels) return;
  int best = 1 << 30;
  for (int d = wave::lane(); d < DISPARITIES; d += wave::size) {
    int sum = 0;
    for (size_t path = 0; path < PATHS; path++) sum += costs[(path * pixels + i) * DISPARITIES + d];
    best = min(best, sum << 8 | d);
  }
  best = wave_min(best);
  if (wave::lane() == 0) out[i] = best & 0xff;
}

// The 3 x 3 medians of four pixels at once, one in each byte.
extern "C" __global__ void median(int w, int h, const byte *in, byte *out) {
  int x = 4 * (blockIdx.x * blockDim.x + threadIdx.x), y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  unsigned around[9] = {};
  for (int i = 0; i < 9; i++) {
    for (int k = 0; k < 4; k++) around[i] |= pixel(in, w, h, x + k + i % 3 - 1, y + i / 3 - 1) << 8 * k;
  }
  for (int i = 0; i <= 4; i++) {
    for (int j = i + 1; j < 9; j++) {
      unsigned low = __vminu4(around[i], around[j]);
      around[j] = __vmaxu4(around[i], around[j]);
      around[i] = low;
    }
  }
  for (int k = 0; k < 4 && x + k < w; k++) out[y * w + x + k] = around[4] >> 8 * k;
}
