// CUDA's functions that HIP lacks, or has with another result. It needs no other header.
#define __grid_constant__
#define __builtin_align__(bytes) __attribute__((aligned(bytes)))

// Hints to the caches do not change a result. A volatile load must still reach memory each time.
namespace rocm_loader {
namespace cuda {
template <class T>
struct same {
  typedef T type;
};
}  // namespace cuda
}  // namespace rocm_loader
#define ROCM_LOADER_LOAD(name)              \
  template <class T>                        \
  __device__ inline T name(const T *from) { \
    return *from;                           \
  }
#define ROCM_LOADER_STORE(name)                                                         \
  template <class T>                                                                    \
  __device__ inline void name(T *to, typename rocm_loader::cuda::same<T>::type value) { \
    *to = value;                                                                        \
  }
ROCM_LOADER_LOAD(__ldca)
ROCM_LOADER_LOAD(__ldcs)
ROCM_LOADER_LOAD(__ldlu)
ROCM_LOADER_STORE(__stcg)
ROCM_LOADER_STORE(__stcs)
ROCM_LOADER_STORE(__stwb)
ROCM_LOADER_STORE(__stwt)

// These two pass by the nearest cache, which programs rely on to see other blocks' writes.
template <class T>
__device__ inline T __ldcv(const T *from) {
  constexpr int step = alignof(T) >= 4 ? 4 : alignof(T);
  alignas(T) char bytes[sizeof(T)];
  for (unsigned i = 0; i < sizeof(T); i += step) {
    const volatile char *at = (const volatile char *)from + i;
    int word = step == 4   ? *(const volatile int *)at
               : step == 2 ? *(const volatile short *)at
                           : *at;
    __builtin_memcpy(bytes + i, &word, step);
  }
  return *(T *)bytes;
}
template <class T>
__device__ inline T __ldcg(const T *from) {
  return __ldcv<T>(from);
}

// Mixed signs compare as unsigned, and mixed precisions as double.
#define ROCM_LOADER_MIXED(Result, A, B)    \
  template <int = 0>                       \
  __device__ inline Result min(A a, B b) { \
    return min((Result)a, (Result)b);      \
  }                                        \
  template <int = 0>                       \
  __device__ inline Result max(A a, B b) { \
    return max((Result)a, (Result)b);      \
  }
#define ROCM_LOADER_EITHER_WAY(Wide, Other) \
  ROCM_LOADER_MIXED(Wide, Wide, Other) ROCM_LOADER_MIXED(Wide, Other, Wide)
ROCM_LOADER_EITHER_WAY(unsigned, int)
ROCM_LOADER_EITHER_WAY(unsigned long, long)
ROCM_LOADER_EITHER_WAY(unsigned long long, long long)
ROCM_LOADER_EITHER_WAY(double, float)

#define ROCM_LOADER_EXTREMA(prefix, T)                 \
  template <int = 0>                                   \
  __host__ __device__ inline T prefix##min(T a, T b) { \
    return a < b ? a : b;                              \
  }                                                    \
  template <int = 0>                                   \
  __host__ __device__ inline T prefix##max(T a, T b) { \
    return a > b ? a : b;                              \
  }
ROCM_LOADER_EXTREMA(u, unsigned)
ROCM_LOADER_EXTREMA(ll, long long)
ROCM_LOADER_EXTREMA(ull, unsigned long long)

// An atomic for the device is one for the block too.
#define ROCM_LOADER_IN_BLOCK(name)                            \
  template <class T, class... Values>                         \
  __device__ inline T name##_block(T *at, Values... values) { \
    return name(at, (T)values...);                            \
  }
ROCM_LOADER_IN_BLOCK(atomicAdd)
ROCM_LOADER_IN_BLOCK(atomicSub)
ROCM_LOADER_IN_BLOCK(atomicExch)
ROCM_LOADER_IN_BLOCK(atomicMin)
ROCM_LOADER_IN_BLOCK(atomicMax)
ROCM_LOADER_IN_BLOCK(atomicInc)
ROCM_LOADER_IN_BLOCK(atomicDec)
ROCM_LOADER_IN_BLOCK(atomicCAS)
ROCM_LOADER_IN_BLOCK(atomicAnd)
ROCM_LOADER_IN_BLOCK(atomicOr)
ROCM_LOADER_IN_BLOCK(atomicXor)

template <int = 0>
__device__ inline void __trap() {
  __builtin_trap();
}
template <int = 0>
__device__ inline void __nanosleep(unsigned) {
  __builtin_amdgcn_s_sleep(1);
}

// CUDA never fuses these into a multiply-add, and HIP's are plain operators.
#define ROCM_LOADER_UNFUSED(name, T, op)                   \
  __device__ inline T rocm_loader__##name##_rn(T a, T b) { \
    T result = a op b;                                     \
    __asm__("" : "+v"(result));                            \
    return result;                                         \
  }
ROCM_LOADER_UNFUSED(fmul, float, *)
ROCM_LOADER_UNFUSED(dmul, double, *)

// HIP's is the hardware's approximation.
__device__ inline float rocm_loader__fsqrt_rn(float x) { return (float)__builtin_sqrt((double)x); }

// HIP's have another type, or overflow.
__device__ inline int rocm_loader__popc(unsigned x) { return __builtin_popcount(x); }
__device__ inline int rocm_loader__popcll(unsigned long long x) { return __builtin_popcountll(x); }
__device__ inline unsigned rocm_loader__umul24(unsigned a, unsigned b) {
  return (a & 0xffffff) * (b & 0xffffff);
}
__device__ inline unsigned rocm_loader__sad(int a, int b, unsigned sum) {
  return sum + (a > b ? (unsigned)a - b : (unsigned)b - a);
}
__device__ inline float rocm_loader__saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }

// The place of the nth set bit, counted up or down from a base; all ones if there is none.
__device__ inline unsigned rocm_loader__fns(unsigned mask, unsigned base, int n) {
  if (!n) return base < 32 && mask >> base & 1 ? base : ~0u;
  for (int step = n > 0 ? 1 : -1; base < 32; base += step) {
    if (mask >> base & 1 && !(n -= step)) return base;
  }
  return ~0u;
}

// CUDA's conversions saturate. A NaN gives the top bit alone, or 0 from a float to 32 bits.
namespace rocm_loader {
namespace cuda {
template <class To, class From>
__device__ inline To converted(From whole) {
  constexpr To top_bit = (To)(1ull << (8 * sizeof(To) - 1)), least = (To)-1 < 0 ? top_bit : 0;
  constexpr From beyond = (From)(1ull << (8 * sizeof(To) - 1)) * ((To)-1 < 0 ? 1 : 2);
  if (whole != whole) return sizeof(To) + sizeof(From) == 8 ? 0 : top_bit;
  return whole >= beyond ? ~least : whole <= (From)least ? least : (To)whole;
}
}  // namespace cuda
}  // namespace rocm_loader
#define ROCM_LOADER_ROUNDED(From, name, To, mode, round)            \
  __device__ inline To rocm_loader__##From##2##name##mode(From x) { \
    return rocm_loader::cuda::converted<To>(round(x));              \
  }
#define ROCM_LOADER_CONVERSIONS(From, f, name, To)             \
  ROCM_LOADER_ROUNDED(From, name, To, _rn, __builtin_rint##f)  \
  ROCM_LOADER_ROUNDED(From, name, To, _rz, __builtin_trunc##f) \
  ROCM_LOADER_ROUNDED(From, name, To, _ru, __builtin_ceil##f)  \
  ROCM_LOADER_ROUNDED(From, name, To, _rd, __builtin_floor##f)
#define ROCM_LOADER_TO(name, To) \
  ROCM_LOADER_CONVERSIONS(float, f, name, To) ROCM_LOADER_CONVERSIONS(double, , name, To)
ROCM_LOADER_TO(int, int)
ROCM_LOADER_TO(uint, unsigned)
ROCM_LOADER_TO(ll, long long)
ROCM_LOADER_TO(ull, unsigned long long)
