// CUDA's cooperative groups, on warps of 32. HIP's own have the chip's wave size, and no reduce.
#ifndef ROCM_LOADER_COOPERATIVE_GROUPS_H
#define ROCM_LOADER_COOPERATIVE_GROUPS_H

extern "C" __device__ void __ockl_grid_sync();

namespace cooperative_groups {
namespace details {

__device__ inline unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ inline unsigned block_rank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__device__ inline unsigned lane() { return rocm_loader::cuda::lane(); }

// The lanes of this thread's tile, in a warp that is cut into tiles of some size.
__device__ inline unsigned tile_mask(unsigned size) {
  return ~0u >> (32 - size) << (lane() & -size);
}

}  // namespace details

// A block, or some lanes of a warp.
class thread_group {
 public:
  // No lanes stands for the block.
  __device__ explicit thread_group(unsigned lanes) : lanes(lanes) {}

  __device__ unsigned size() const {
    return lanes ? __builtin_popcount(lanes) : details::block_size();
  }
  __device__ unsigned num_threads() const { return size(); }
  __device__ unsigned thread_rank() const {
    return lanes ? __builtin_popcount(lanes & ((1u << details::lane()) - 1))
                 : details::block_rank();
  }
  __device__ void sync() const { lanes ? __syncwarp() : __syncthreads(); }

  unsigned lanes;
};

class thread_block : public thread_group {
 public:
  __device__ thread_block() : thread_group(0) {}

  static __device__ unsigned size() { return details::block_size(); }
  static __device__ unsigned num_threads() { return size(); }
  static __device__ unsigned thread_rank() { return details::block_rank(); }
  static __device__ void sync() { __syncthreads(); }
  static __device__ dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  static __device__ dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  static __device__ dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
  static __device__ dim3 group_dim() { return dim_threads(); }
};

// Its sync needs a cooperative launch.
class grid_group {
 public:
  typedef unsigned long long count;

  static __device__ bool is_valid() { return true; }
  static __device__ count num_blocks() { return (count)gridDim.x * gridDim.y * gridDim.z; }
  static __device__ count block_rank() {
    return ((count)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static __device__ count size() { return num_blocks() * details::block_size(); }
  static __device__ count num_threads() { return size(); }
  static __device__ count thread_rank() {
    return block_rank() * details::block_size() + details::block_rank();
  }
  static __device__ dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
  static __device__ dim3 group_dim() { return dim_blocks(); }
  static __device__ dim3 block_index() { return thread_block::group_index(); }
  static __device__ void sync() { __ockl_grid_sync(); }
};

// Any lanes of a warp. Ranks and masks count only those.
class coalesced_group : public thread_group {
 public:
  __device__ explicit coalesced_group(unsigned lanes, unsigned index = 0, unsigned count = 1)
      : thread_group(lanes), index(index), count(count) {}

  __device__ unsigned meta_group_rank() const { return index; }
  __device__ unsigned meta_group_size() const { return count; }
  __device__ void sync() const { __syncwarp(); }

  template <class T>
  __device__ T shfl(T value, unsigned rank) const {
    unsigned rest = lanes;
    for (rank %= size(); rank; rank--) rest &= rest - 1;
    return (T)__shfl_sync(lanes, value, __builtin_ctz(rest));
  }
  template <class T>
  __device__ T shfl_up(T value, unsigned by) const {
    return shfl(value, thread_rank() - (by <= thread_rank() ? by : 0));
  }
  template <class T>
  __device__ T shfl_down(T value, unsigned by) const {
    return shfl(value, thread_rank() + (by < size() - thread_rank() ? by : 0));
  }
  __device__ int any(int predicate) const { return __any_sync(lanes, predicate); }
  __device__ int all(int predicate) const { return __all_sync(lanes, predicate); }
  __device__ unsigned ballot(int predicate) const {
    return by_rank(__ballot_sync(lanes, predicate));
  }
  template <class T>
  __device__ unsigned match_any(T value) const {
    return by_rank(__match_any_sync(lanes, value));
  }
  template <class T>
  __device__ unsigned match_all(T value, int &all) const {
    return by_rank(__match_all_sync(lanes, value, &all));
  }

 private:
  __device__ unsigned by_rank(unsigned mask) const {
    unsigned shift = __builtin_ctz(lanes), shifted = lanes >> shift, packed = 0, bit = 1;
    if (!(shifted & (shifted + 1))) return mask >> shift;
    for (unsigned rest = lanes; rest; rest &= rest - 1, bit <<= 1)
      packed |= mask & rest & -rest ? bit : 0;
    return packed;
  }

  unsigned index, count;
};

template <unsigned Size, class Parent = void>
class thread_block_tile : public coalesced_group {
  static_assert(
      Size && Size <= 32 && !(Size & (Size - 1)),
      "A tile has 1, 2, 4, 8, 16 or 32 threads. For more, use the block and __shared__ memory.");

 public:
  __device__ thread_block_tile(unsigned index, unsigned count)
      : coalesced_group(details::tile_mask(Size), index, count) {}
  template <class Other>
  __device__ thread_block_tile(const thread_block_tile<Size, Other> &tile)
      : coalesced_group(tile) {}

  static constexpr __host__ __device__ unsigned size() { return Size; }
  static constexpr __host__ __device__ unsigned num_threads() { return Size; }
  static __device__ unsigned thread_rank() { return details::lane() & (Size - 1); }

  template <class T>
  __device__ T shfl(T value, int rank) const {
    return (T)__shfl_sync(lanes, value, rank, Size);
  }
  template <class T>
  __device__ T shfl_up(T value, unsigned by) const {
    return (T)__shfl_up_sync(lanes, value, by, Size);
  }
  template <class T>
  __device__ T shfl_down(T value, unsigned by) const {
    return (T)__shfl_down_sync(lanes, value, by, Size);
  }
  template <class T>
  __device__ T shfl_xor(T value, unsigned mask) const {
    return (T)__shfl_xor_sync(lanes, value, mask, Size);
  }
};

__device__ inline thread_block this_thread_block() { return thread_block(); }
__device__ inline grid_group this_grid() { return grid_group(); }
__device__ inline thread_block_tile<1> this_thread() { return thread_block_tile<1>(0, 1); }
__device__ inline coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <class Group>
__device__ inline void sync(const Group &group) {
  group.sync();
}
template <class Group>
__device__ inline void synchronize(const Group &group) {
  group.sync();
}
template <class Group>
__device__ inline auto thread_rank(const Group &group) {
  return group.thread_rank();
}
template <class Group>
__device__ inline auto group_size(const Group &group) {
  return group.size();
}

template <unsigned Size, class Parent>
__device__ inline thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  return thread_block_tile<Size, Parent>(parent.thread_rank() / Size,
                                         (parent.size() + Size - 1) / Size);
}

__device__ inline coalesced_group tiled_partition(const thread_group &parent, unsigned size) {
  unsigned index = parent.thread_rank() / size, count = (parent.size() + size - 1) / size;
  if (size > 32) __builtin_trap();  // As in CUDA.
  if (parent.lanes) return coalesced_group(__match_any_sync(parent.lanes, index), index, count);
  // The block's last warp may be short.
  unsigned rest = details::block_size() - (details::block_rank() & ~31u);
  return coalesced_group(details::tile_mask(size) & (rest < 32 ? (1u << rest) - 1 : ~0u), index,
                         count);
}

template <class Label>
__device__ inline coalesced_group labeled_partition(const coalesced_group &parent, Label label) {
  unsigned peers = __match_any_sync(parent.lanes, label);
  unsigned first = 1u << __builtin_ctz(peers);
  unsigned leaders = __ballot_sync(parent.lanes, first == 1u << details::lane());
  return coalesced_group(peers, __builtin_popcount(leaders & (first - 1)),
                         __builtin_popcount(leaders));
}

__device__ inline coalesced_group binary_partition(const coalesced_group &parent, bool predicate) {
  unsigned ayes = __ballot_sync(parent.lanes, predicate);
  bool split = ayes && ayes != parent.lanes;
  return coalesced_group(predicate ? ayes : parent.lanes & ~ayes, split && predicate, 1 + split);
}

#define ROCM_LOADER_OPERATOR(name, result)                     \
  template <class T>                                           \
  struct name {                                                \
    __device__ T operator()(T a, T b) const { return result; } \
  };
ROCM_LOADER_OPERATOR(plus, a + b)
ROCM_LOADER_OPERATOR(less, b < a ? b : a)
ROCM_LOADER_OPERATOR(greater, a < b ? b : a)
ROCM_LOADER_OPERATOR(bit_and, a &b)
ROCM_LOADER_OPERATOR(bit_or, a | b)
ROCM_LOADER_OPERATOR(bit_xor, a ^ b)
#undef ROCM_LOADER_OPERATOR

// Scans and reductions combine values in the order that CUDA's do, so floats round alike.
template <class Group, class T, class Op = plus<T>>
__device__ inline T inclusive_scan(const Group &group, T value, Op op = Op()) {
  for (unsigned step = 1; step < group.size(); step *= 2) {
    T lower = group.shfl_up(value, step);
    if (step <= group.thread_rank()) value = op(value, lower);
  }
  return value;
}

template <class Group, class T, class Op = plus<T>>
__device__ inline T exclusive_scan(const Group &group, T value, Op op = Op()) {
  T lower = group.shfl_up(inclusive_scan(group, value, op), 1);
  return group.thread_rank() ? lower : T();
}

template <unsigned Size, class Parent, class T, class Op>
__device__ inline T reduce(const thread_block_tile<Size, Parent> &tile, T value, Op op) {
  for (unsigned step = Size / 2; step; step /= 2) value = op(value, tile.shfl_xor(value, step));
  return value;
}

template <class T, class Op>
__device__ inline T reduce(const coalesced_group &group, T value, Op op) {
  if (group.size() == 32) return reduce(thread_block_tile<32>(0, 1), value, op);
  return group.shfl(inclusive_scan(group, value, op), group.size() - 1);
}

// The copy is done at once, and the wait makes it visible.
template <class Group, class T>
__device__ inline void memcpy_async(const Group &group, T *to, const T *from,
                                    unsigned long long bytes) {
  for (auto i = group.thread_rank() + 0ull; i < bytes; i += group.size())
    ((char *)to)[i] = ((const char *)from)[i];
}
template <class Group>
__device__ inline void wait(const Group &group) {
  group.sync();
}
template <unsigned Stages, class Group>
__device__ inline void wait_prior(const Group &group) {
  group.sync();
}

}  // namespace cooperative_groups

#endif
