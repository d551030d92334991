// CUB's names for hipCUB, whose warps would otherwise have the chip's wave size.
#ifndef ROCM_LOADER_CUB_H
#define ROCM_LOADER_CUB_H
#include <hipcub/hipcub.hpp>

#define CUB_PTX_WARP_THREADS 32
#define CUB_PTX_LOG_WARP_THREADS 5

namespace cub {
using namespace hipcub;

template <class T, int Lanes = 32, int = 0>
using WarpReduce = hipcub::WarpReduce<T, Lanes>;
template <class T, int Lanes = 32, int = 0>
using WarpScan = hipcub::WarpScan<T, Lanes>;
template <class T, int Items, int Lanes = 32, int = 0>
using WarpExchange = hipcub::WarpExchange<T, Items, Lanes>;
template <class T, int Items, WarpLoadAlgorithm How = WARP_LOAD_DIRECT, int Lanes = 32, int = 0>
using WarpLoad = hipcub::WarpLoad<T, Items, How, Lanes>;
template <class T, int Items, WarpStoreAlgorithm How = WARP_STORE_DIRECT, int Lanes = 32, int = 0>
using WarpStore = hipcub::WarpStore<T, Items, How, Lanes>;
template <class Key, int Items, int Lanes = 32, class Value = NullType, int = 0>
using WarpMergeSort = hipcub::WarpMergeSort<Key, Items, Lanes, Value>;

__device__ inline unsigned LaneId() { return rocm_loader::cuda::lane(); }
__device__ inline unsigned WarpId() { return RowMajorTid(blockDim.x, blockDim.y, blockDim.z) / 32; }
__device__ inline unsigned LaneMaskLt() { return (1u << LaneId()) - 1; }
__device__ inline unsigned LaneMaskLe() { return (2u << LaneId()) - 1; }
__device__ inline unsigned LaneMaskGt() { return ~LaneMaskLe(); }
__device__ inline unsigned LaneMaskGe() { return ~LaneMaskLt(); }

// A warp's stripes are as wide as the warp.
template <class T, int Items, class Source>
__device__ inline void LoadDirectWarpStriped(int thread, Source from, T (&items)[Items],
                                             int valid = INT_MAX) {
  for (int i = 0, at = (thread & ~31) * Items + (thread & 31); i < Items; i++, at += 32) {
    if (at < valid) items[i] = from[at];
  }
}
template <class T, int Items, class Target>
__device__ inline void StoreDirectWarpStriped(int thread, Target to, T (&items)[Items],
                                              int valid = INT_MAX) {
  for (int i = 0, at = (thread & ~31) * Items + (thread & 31); i < Items; i++, at += 32) {
    if (at < valid) to[at] = items[i];
  }
}
}  // namespace cub

#endif
