// The example's stereo.hip in OpenCL. OpenCL 1.2 has no shuffles, so a work-group with an item for
// each disparity stands for a wave, and finds its minimum in local memory.
#define DISPARITIES 64
#define PATHS 4
#define SMALL_PENALTY 4
#define LARGE_PENALTY 40

uint pixel(global const uchar *image, int w, int h, int x, int y) {
  return image[max(0, min(h - 1, y)) * w + max(0, min(w - 1, x))];
}

int group_min(local int *room, int d, int value) {
  room[d] = value;
  for (int step = DISPARITIES / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (d < step) room[d] = min(room[d], room[d + step]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return room[0];
}

kernel void census(int w, int h, global const uchar *image, global uint *out) {
  int x = get_global_id(0), y = get_global_id(1);
  uint bits = 0;
  for (int i = 0; i < 25; i++) {
    bits |= (pixel(image, w, h, x + i % 5 - 2, y + i / 5 - 2) < image[y * w + x]) << i;
  }
  out[y * w + x] = bits;
}

kernel void aggregate(int w, int h, int dx, int dy, int path, global const uint *left,
                      global const uint *right, global uchar *out) {
  local short previous[DISPARITIES];
  local int room[DISPARITIES];
  int line = get_group_id(0), d = get_local_id(0);
  int x = dx > 0 ? 0 : dx < 0 ? w - 1 : line;
  int y = dy > 0 ? 0 : dy < 0 ? h - 1 : line;
  previous[d] = 0;
  for (int least = 0; x >= 0 && x < w && y >= 0 && y < h; x += dx, y += dy) {
    barrier(CLK_LOCAL_MEM_FENCE);
    int near = min(previous[max(d - 1, 0)], previous[min(d + 1, DISPARITIES - 1)]);
    int best = min(min((int)previous[d], near + SMALL_PENALTY), least + LARGE_PENALTY);
    int cost = popcount(left[y * w + x] ^ right[y * w + max(x - d, 0)]) + best - least;
    least = group_min(room, d, cost);
    previous[d] = out[((path * h + y) * w + x) * DISPARITIES + d] = cost;
  }
}

kernel void pick_winner(int pixels, global const uchar *costs, global uchar *out) {
  local int room[DISPARITIES];
  int i = get_group_id(0), d = get_local_id(0), sum = 0;
  for (int path = 0; path < PATHS; path++) sum += costs[(path * pixels + i) * DISPARITIES + d];
  int best = group_min(room, d, sum << 8 | d);
  if (d == 0) out[i] = best & 0xff;
}

kernel void median(int w, int h, global const uchar *in, global uchar *out) {
  int x = 4 * get_global_id(0), y = get_global_id(1);
  uint around[9] = {0};
  for (int i = 0; i < 9; i++) {
    for (int k = 0; k < 4; k++) around[i] |= pixel(in, w, h, x + k + i % 3 - 1, y + i / 3 - 1) << 8 * k;
  }
  for (int i = 0; i <= 4; i++) {
    for (int j = i + 1; j < 9; j++) {
      uchar4 a = as_uchar4(around[i]), b = as_uchar4(around[j]);
      around[i] = as_uint(min(a, b));
      around[j] = as_uint(max(a, b));
    }
  }
  for (int k = 0; k < 4; k++) out[y * w + x + k] = around[4] >> 8 * k;
}
