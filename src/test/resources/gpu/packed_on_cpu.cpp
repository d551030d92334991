// Runs the device header's packed operations on the CPU, against one lane at a time.
#include <algorithm>
#include <random>

#define __device__
#define ROCM_LOADER_WAVE_SIZE 64
#define __builtin_amdgcn_fence(...)
#define __builtin_amdgcn_wave_barrier()
struct { int x, y, z; } threadIdx, blockDim;
#include "rocm_loader.h"

template <typename Operation>
unsigned by_lane(int bits, unsigned a, unsigned b, Operation operation) {
  unsigned ones = (1u << bits) - 1, result = 0;
  for (int at = 0; at < 32; at += bits) result |= (operation(a >> at & ones, b >> at & ones) & ones) << at;
  return result;
}

int main() {
  auto greater = [](unsigned a, unsigned b) { return a > b ? ~0u : 0u; };
  auto least = [](unsigned a, unsigned b) { return std::min(a, b); };
  auto most = [](unsigned a, unsigned b) { return std::max(a, b); };
  std::mt19937 random(1);
  for (int i = 0; i < 2000000; i++) {
    // Few bits differ in every other pair, so that lanes are often equal or next to each other.
    unsigned a = random(), b = i % 2 ? random() : a ^ (random() & random() & random());
    if (__vcmpgtu2(a, b) != by_lane(16, a, b, greater) || __vcmpgtu4(a, b) != by_lane(8, a, b, greater) ||
        __vminu2(a, b) != by_lane(16, a, b, least) || __vminu4(a, b) != by_lane(8, a, b, least) ||
        __vmaxu2(a, b) != by_lane(16, a, b, most) || __vmaxu4(a, b) != by_lane(8, a, b, most)) {
      return 1;
    }
  }
}
