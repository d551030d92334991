#include <rocprim/block/block_radix_sort.hpp>

constexpr int BLOCK = 256, EACH = 8;

extern "C" __global__ void __launch_bounds__(BLOCK) sort_tiles(int *out, const int *in) {
  using Sort = rocprim::block_radix_sort<int, BLOCK, EACH>;
  __shared__ Sort::storage_type storage;
  int first = (blockIdx.x * BLOCK + threadIdx.x) * EACH, keys[EACH];
  for (int i = 0; i < EACH; i++) keys[i] = in[first + i];
  Sort().sort(keys, storage);
  for (int i = 0; i < EACH; i++) out[first + i] = keys[i];
}
