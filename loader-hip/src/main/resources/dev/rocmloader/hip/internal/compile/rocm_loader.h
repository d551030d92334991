// One source for wave32, wave64 and CUDA. Every compile can include this header, and has
// ROCM_LOADER_WAVE_SIZE defined for its target.
#ifndef ROCM_LOADER_H
#define ROCM_LOADER_H

#define ROCM_LOADER_INLINE __device__ inline

// Every lane of the wave must take part in these.
namespace wave {

constexpr int size = ROCM_LOADER_WAVE_SIZE;

// This thread's place in its wave.
ROCM_LOADER_INLINE int lane() {
  return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % size;
}

#ifndef __HIP__
#define ROCM_LOADER_SHUFFLE(kind, value, n, from) __shfl##kind##_sync(0xffffffffu, value, n, size)
#elif ROCM_LOADER_WAVE_SIZE == 64 && (defined(__GFX10__) || defined(__GFX11__))
// On these chips, the instruction behind HIP's shuffles stays in each half of a wave of 64.
#define ROCM_LOADER_SHUFFLE(kind, value, n, from) detail::across(value, from)
namespace detail {

ROCM_LOADER_INLINE int across_word(int word, int from) {
#ifdef __GFX11__
  int near = __builtin_amdgcn_ds_bpermute(from << 2, word);
  int far = __builtin_amdgcn_ds_bpermute(from << 2, __builtin_amdgcn_permlane64(word));
  return (from ^ lane()) & 32 ? far : near;
#else
  int result = __builtin_amdgcn_ds_bpermute(from << 2, word);
  for (int other = 0; other < size; other++) {
    int theirs = __builtin_amdgcn_readlane(word, other);
    result = from == other ? theirs : result;
  }
  return result;
#endif
}

// A lane that asks for one outside the wave gets its own value.
template <typename T>
ROCM_LOADER_INLINE T across(T value, long long from) {
  int source = from >= 0 && from < size ? (int)from : lane();
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (int &word : words) word = across_word(word, source);
  __builtin_memcpy(&value, words, sizeof(T));
  return value;
}

}  // namespace detail
#else
#define ROCM_LOADER_SHUFFLE(kind, value, n, from) __shfl##kind(value, n, size)
#endif

// Makes each lane's writes to workgroup memory visible to the others.
ROCM_LOADER_INLINE void barrier() {
#ifndef __HIP__
  __syncwarp();
#else
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#endif
}

// The value of another lane. Where up or down leaves the wave, a lane gets its own.
template <typename T>
ROCM_LOADER_INLINE T shuffle(T value, int from) {
  return ROCM_LOADER_SHUFFLE(, value, from, from & (size - 1));
}
template <typename T>
ROCM_LOADER_INLINE T shuffle_xor(T value, int mask) {
  return ROCM_LOADER_SHUFFLE(_xor, value, mask, lane() ^ mask);
}
template <typename T>
ROCM_LOADER_INLINE T shuffle_up(T value, unsigned distance) {
  return ROCM_LOADER_SHUFFLE(_up, value, distance, lane() - (long long)distance);
}
template <typename T>
ROCM_LOADER_INLINE T shuffle_down(T value, unsigned distance) {
  return ROCM_LOADER_SHUFFLE(_down, value, distance, lane() + (long long)distance);
}

}  // namespace wave

// CUDA's packed operations in plain C++, for lanes of 8 or 16 bits.
namespace rocm_loader {

// All ones in each lane where a is greater than b.
template <int bits>
ROCM_LOADER_INLINE unsigned packed_greater(unsigned a, unsigned b) {
  constexpr unsigned ones = (1u << bits) - 1;
  constexpr unsigned tops = 0xffffffffu / ones << (bits - 1);
  // The top bit of a lane of `low` says b >= a for the other bits; no borrow leaves a lane.
  unsigned low = (b | tops) - (a & ~tops);
  unsigned greater = ((a & ~b) | (~(a ^ b) & ~low)) & tops;
  return (greater >> (bits - 1)) * ones;
}
template <int bits>
ROCM_LOADER_INLINE unsigned packed_min(unsigned a, unsigned b) {
  return a ^ ((a ^ b) & packed_greater<bits>(a, b));
}
template <int bits>
ROCM_LOADER_INLINE unsigned packed_max(unsigned a, unsigned b) {
  return b ^ ((a ^ b) & packed_greater<bits>(a, b));
}

// How the bits of IEEE 754's half precision stand for a float.
struct half_format {
#ifndef __HIP__
  static ROCM_LOADER_INLINE unsigned short narrow(float value) {
    unsigned short bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
  }
  static ROCM_LOADER_INLINE float widen(unsigned short bits) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
  }
#else
  static ROCM_LOADER_INLINE unsigned short narrow(float value) {
    return __builtin_bit_cast(unsigned short, (_Float16)value);
  }
  static ROCM_LOADER_INLINE float widen(unsigned short bits) {
    return __builtin_bit_cast(_Float16, bits);
  }
#endif
};

// The upper half of a float.
struct bfloat16_format {
  union word {
    float value;
    unsigned bits;
  };
  static ROCM_LOADER_INLINE unsigned short narrow(float value) {
    unsigned bits = word{value}.bits;
    bool is_nan = (bits & 0x7fffffff) > 0x7f800000;
    return (unsigned short)((is_nan ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  }
  static ROCM_LOADER_INLINE float widen(unsigned short bits) {
    word wide;
    wide.bits = (unsigned)bits << 16;
    return wide.value;
  }
};

// A number stored in 16 bits. Arithmetic is done in float, and storing rounds to nearest even.
template <typename Format>
struct short_float {
  unsigned short bits;

  short_float() = default;
  ROCM_LOADER_INLINE short_float(float value) : bits(Format::narrow(value)) {}
  ROCM_LOADER_INLINE operator float() const { return Format::widen(bits); }
  ROCM_LOADER_INLINE short_float &operator+=(float other) { return *this = *this + other; }
  ROCM_LOADER_INLINE short_float &operator-=(float other) { return *this = *this - other; }
  ROCM_LOADER_INLINE short_float &operator*=(float other) { return *this = *this * other; }
  ROCM_LOADER_INLINE short_float &operator/=(float other) { return *this = *this / other; }
};
typedef short_float<half_format> half;
typedef short_float<bfloat16_format> bfloat16;

}  // namespace rocm_loader

// Macros, so that they cannot clash with a HIP that comes to declare these.
#ifdef __HIP__
#define __vcmpgtu2 rocm_loader::packed_greater<16>
#define __vcmpgtu4 rocm_loader::packed_greater<8>
#define __vminu2 rocm_loader::packed_min<16>
#define __vminu4 rocm_loader::packed_min<8>
#define __vmaxu2 rocm_loader::packed_max<16>
#define __vmaxu4 rocm_loader::packed_max<8>
#endif

#undef ROCM_LOADER_INLINE
#undef ROCM_LOADER_SHUFFLE

#endif
