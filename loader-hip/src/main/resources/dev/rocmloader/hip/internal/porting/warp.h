// CUDA's warp of 32 lanes. In a wave of 64, each half is a warp. It needs no other header.
constexpr int warpSize = 32;

namespace rocm_loader {
namespace cuda {

__device__ inline unsigned lane() { return __lane_id() & 31; }

__device__ inline unsigned ballot(int predicate) {
  return (unsigned)(__ballot(predicate) >> (__lane_id() & 32));
}

// Calls move(word) for each 32 bits of a value.
template <class T, class Move>
__device__ inline T by_words(T value, Move move) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, (const void *)&value, sizeof(T));
  for (int &word : words) word = move(word);
  __builtin_memcpy((void *)&value, words, sizeof(T));
  return value;
}

// The value of a lane of the wave.
template <class T>
__device__ inline T from(T value, unsigned source) {
  return by_words(value, [=](int word) { return __builtin_amdgcn_ds_bpermute(source << 2, word); });
}

// CUDA has overloads from int upwards, so a narrower integer comes back as an int.
template <class T>
struct shuffled {
  typedef T type;
};
template <>
struct shuffled<bool> {
  typedef int type;
};
template <>
struct shuffled<char> {
  typedef int type;
};
template <>
struct shuffled<signed char> {
  typedef int type;
};
template <>
struct shuffled<unsigned char> {
  typedef int type;
};
template <>
struct shuffled<short> {
  typedef int type;
};
template <>
struct shuffled<unsigned short> {
  typedef int type;
};

template <class T, class Op>
__device__ inline T reduce(unsigned mask, T value, Op op) {
  if (mask == ~0u) {
    for (int step = 16; step; step /= 2) value = op(value, from(value, __lane_id() ^ step));
    return value;
  }
  unsigned half = __lane_id() & 32;
  T result = from(value, half | __builtin_ctz(mask));
  while (mask &= mask - 1) result = op(result, from(value, half | __builtin_ctz(mask)));
  return result;
}

}  // namespace cuda
}  // namespace rocm_loader

// Each has two forms: with a mask, and the one from before CUDA 9. `first` is the segment's start.
#define ROCM_LOADER_SHUFFLE(name, Count, source)                                                  \
  template <class T>                                                                              \
  __device__ inline auto rocm_loader##name(T value, Count n, int width = 32) {                    \
    unsigned self = __lane_id(), first = self & -width;                                           \
    unsigned low = n & (width > 32 ? 63 : 31);                                                    \
    return rocm_loader::cuda::from<typename rocm_loader::cuda::shuffled<T>::type>(value, source); \
  }                                                                                               \
  template <class T>                                                                              \
  __device__ inline auto rocm_loader##name##_sync(unsigned, T value, Count n, int width = 32) {   \
    return rocm_loader##name(value, n, width);                                                    \
  }
ROCM_LOADER_SHUFFLE(__shfl, int, first | (low & (width - 1)))
ROCM_LOADER_SHUFFLE(__shfl_up, unsigned, self < first + low ? self : self - low)
ROCM_LOADER_SHUFFLE(__shfl_down, unsigned, self + low >= first + width ? self : self + low)
ROCM_LOADER_SHUFFLE(__shfl_xor, int, (self ^ low) >= first + width ? self : self ^ low)
#undef ROCM_LOADER_SHUFFLE

__device__ inline unsigned rocm_loader__ballot_sync(unsigned mask, int predicate) {
  return rocm_loader::cuda::ballot(predicate) & mask;
}
__device__ inline int rocm_loader__any_sync(unsigned mask, int predicate) {
  return rocm_loader__ballot_sync(mask, predicate) != 0;
}
__device__ inline int rocm_loader__all_sync(unsigned mask, int predicate) {
  return rocm_loader__ballot_sync(mask, !predicate) == 0;
}
__device__ inline int rocm_loader__uni_sync(unsigned mask, int predicate) {
  return rocm_loader__all_sync(mask, predicate) | rocm_loader__all_sync(mask, !predicate);
}
__device__ inline unsigned rocm_loader__ballot(int predicate) {
  return rocm_loader::cuda::ballot(predicate);
}
__device__ inline int rocm_loader__any(int predicate) {
  return rocm_loader__any_sync(~0u, predicate);
}
__device__ inline int rocm_loader__all(int predicate) {
  return rocm_loader__all_sync(~0u, predicate);
}
__device__ inline unsigned rocm_loader__activemask() { return rocm_loader::cuda::ballot(1); }

__device__ inline void rocm_loader__syncwarp(unsigned = ~0u) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

// It compares bits, so a NaN matches itself. Every lane of the mask stays for every round.
template <class T>
__device__ inline unsigned rocm_loader__match_any_sync(unsigned mask, T value) {
  static_assert(sizeof(T) <= 8, "A match takes a number.");
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T));
  unsigned result = 0;
  for (unsigned left = rocm_loader__ballot_sync(mask, 1); left;) {
    bool same = bits == rocm_loader__shfl(bits, __builtin_ctz(left));
    unsigned peers = rocm_loader__ballot_sync(mask, same);
    result = same ? peers : result;
    left &= ~peers & (left - 1);
  }
  return result;
}
template <class T>
__device__ inline unsigned rocm_loader__match_all_sync(unsigned mask, T value, int *all) {
  *all = rocm_loader__match_any_sync(mask, value) == rocm_loader__ballot_sync(mask, 1);
  return *all ? mask : 0;
}

#define ROCM_LOADER_REDUCE(name, T, result)                                              \
  __device__ inline T rocm_loader__reduce_##name##_sync(unsigned mask, T value) {        \
    return rocm_loader::cuda::reduce(mask, value, [](T a, T b) { return (T)(result); }); \
  }
ROCM_LOADER_REDUCE(add, int, (unsigned)a + b)
ROCM_LOADER_REDUCE(add, unsigned, a + b)
ROCM_LOADER_REDUCE(min, int, a < b ? a : b)
ROCM_LOADER_REDUCE(min, unsigned, a < b ? a : b)
ROCM_LOADER_REDUCE(max, int, a > b ? a : b)
ROCM_LOADER_REDUCE(max, unsigned, a > b ? a : b)
ROCM_LOADER_REDUCE(and, unsigned, a &b)
ROCM_LOADER_REDUCE(or, unsigned, a | b)
ROCM_LOADER_REDUCE(xor, unsigned, a ^ b)
#undef ROCM_LOADER_REDUCE
