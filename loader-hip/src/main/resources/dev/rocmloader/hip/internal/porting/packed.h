// CUDA's operations on integers that are packed in a word. Like the other functions that HIP
// lacks, they are templates, so that a source's own function of the same name wins.
namespace rocm_loader {
namespace cuda {

template <class T>
__device__ inline long long part(unsigned word, int i) {
  return (T)(word >> 8 * sizeof(T) * i);
}

// Applies op to the parts of type T, as numbers that cannot overflow.
template <class T, class Op>
__device__ inline unsigned by_parts(unsigned a, unsigned b, unsigned c, Op op) {
  constexpr int bits = 8 * sizeof(T);
  unsigned result = 0;
  for (int i = 0; i < 32 / bits; i++) {
    unsigned value = (unsigned)op(part<T>(a, i), part<T>(b, i), part<T>(c, i));
    result |= (value & ~0u >> (32 - bits)) << bits * i;
  }
  return result;
}

template <class T>
__device__ inline long long saturated(long long value) {
  constexpr long long top = (1LL << (8 * sizeof(T) - ((T)-1 < 0))) - 1;
  constexpr long long bottom = (T)-1 < 0 ? -top - 1 : 0;
  return value < bottom ? bottom : value > top ? top : value;
}

__device__ inline long long larger(long long a, long long b) { return a > b ? a : b; }
__device__ inline long long smaller(long long a, long long b) { return a < b ? a : b; }

template <class A, class B>
__device__ inline unsigned dot(unsigned a, unsigned b, unsigned sum) {
  for (int i = 0; i < 4 / (int)sizeof(A); i++) sum += (unsigned)(part<A>(a, i) * part<B>(b, i));
  return sum;
}

template <class T>
__device__ inline unsigned distance(unsigned a, unsigned b) {
  unsigned sum = 0;
  for (int i = 0; i < 4 / (int)sizeof(T); i++) {
    sum += (unsigned)larger(part<T>(a, i) - part<T>(b, i), part<T>(b, i) - part<T>(a, i));
  }
  return sum;
}

template <class Vector>
__device__ inline unsigned word(Vector vector) {
  static_assert(sizeof vector == 4, "A packed operand has 32 bits.");
  unsigned bits;
  __builtin_memcpy(&bits, &vector, 4);
  return bits;
}

}  // namespace cuda
}  // namespace rocm_loader

// The result is an expression of the parts a, b and c, which have the type T.
#define ROCM_LOADER_PARTS(Result, name, Part, parameters, x, y, z, result)                     \
  template <class T = Part>                                                                    \
  __device__ inline Result name parameters {                                                   \
    using namespace rocm_loader::cuda;                                                         \
    return by_parts<T>(x, y, z, [](long long a, long long b, long long c) { return result; }); \
  }
#define ROCM_LOADER_UNARY(name, result)                                      \
  ROCM_LOADER_PARTS(unsigned, name##2, short, (unsigned x), x, 0, 0, result) \
  ROCM_LOADER_PARTS(unsigned, name##4, signed char, (unsigned x), x, 0, 0, result)
#define ROCM_LOADER_BINARY(name, sign, result)                                                \
  ROCM_LOADER_PARTS(unsigned, name##2, sign short, (unsigned x, unsigned y), x, y, 0, result) \
  ROCM_LOADER_PARTS(unsigned, name##4, sign char, (unsigned x, unsigned y), x, y, 0, result)
#define ROCM_LOADER_BOTH_SIGNS(name, result) \
  ROCM_LOADER_BINARY(name##s, signed, result) ROCM_LOADER_BINARY(name##u, unsigned, result)
#define ROCM_LOADER_ORDER(name, holds) \
  ROCM_LOADER_BOTH_SIGNS(__vcmp##name, -(holds)) ROCM_LOADER_BOTH_SIGNS(__vset##name, holds)

ROCM_LOADER_UNARY(__vabs, larger(a, -a))
ROCM_LOADER_UNARY(__vabsss, saturated<T>(larger(a, -a)))
ROCM_LOADER_UNARY(__vneg, -a)
ROCM_LOADER_UNARY(__vnegss, saturated<T>(-a))
ROCM_LOADER_BINARY(__vadd, unsigned, a + b)
ROCM_LOADER_BINARY(__vaddss, signed, saturated<T>(a + b))
ROCM_LOADER_BINARY(__vaddus, unsigned, saturated<T>(a + b))
ROCM_LOADER_BINARY(__vsub, unsigned, a - b)
ROCM_LOADER_BINARY(__vsubss, signed, saturated<T>(a - b))
ROCM_LOADER_BINARY(__vsubus, unsigned, saturated<T>(a - b))
ROCM_LOADER_BINARY(__vhaddu, unsigned, (a + b) >> 1)
ROCM_LOADER_BINARY(__vcmpeq, unsigned, -(a == b))
ROCM_LOADER_BINARY(__vcmpne, unsigned, -(a != b))
ROCM_LOADER_BINARY(__vseteq, unsigned, a == b)
ROCM_LOADER_BINARY(__vsetne, unsigned, a != b)
ROCM_LOADER_BOTH_SIGNS(__vabsdiff, larger(a - b, b - a))
ROCM_LOADER_BOTH_SIGNS(__vavg, (a + b + (a + b >= 0)) >> 1)
ROCM_LOADER_BOTH_SIGNS(__vmax, larger(a, b))
ROCM_LOADER_BOTH_SIGNS(__vmin, smaller(a, b))
ROCM_LOADER_ORDER(ge, a >= b)
ROCM_LOADER_ORDER(gt, a > b)
ROCM_LOADER_ORDER(le, a <= b)
ROCM_LOADER_ORDER(lt, a < b)

#define ROCM_LOADER_DISTANCE(name, T)                       \
  template <int = 0>                                        \
  __device__ inline unsigned name(unsigned a, unsigned b) { \
    return rocm_loader::cuda::distance<T>(a, b);            \
  }
ROCM_LOADER_DISTANCE(__vsads2, short)
ROCM_LOADER_DISTANCE(__vsads4, signed char)
ROCM_LOADER_DISTANCE(__vsadu2, unsigned short)
ROCM_LOADER_DISTANCE(__vsadu4, unsigned char)

// Those for dynamic programming. W is the type of a word, and P that of its parts.
#define ROCM_LOADER_THREE(name, W, P, result) \
  ROCM_LOADER_PARTS(W, name, P, (W x, W y, W z), x, y, z, result)
#define ROCM_LOADER_EXTREME(op, pick, suffix, W, P)                                              \
  ROCM_LOADER_THREE(__vi##op##3_##suffix, W, P, pick(pick(a, b), c))                             \
  ROCM_LOADER_THREE(__viadd##op##_##suffix, W, P, pick((T)(a + b), c))                           \
  template <class... Flags>                                                                      \
  __device__ inline W __vib##op##_##suffix(W x, W y, Flags *...first_won) {                      \
    using namespace rocm_loader::cuda;                                                           \
    static_assert(sizeof...(Flags) * sizeof(P) == 4, "It takes a flag for each part.");          \
    int i = sizeof...(Flags);                                                                    \
    bool *flags[] = {first_won...};                                                              \
    for (bool *flag : flags) i--, *flag = pick(part<P>(x, i), part<P>(y, i)) == part<P>(x, i);   \
    return by_parts<P>(x, y, 0, [](long long a, long long b, long long) { return pick(a, b); }); \
  }
#define ROCM_LOADER_RECTIFIED(op, pick, suffix, W, P)                                             \
  ROCM_LOADER_PARTS(W, __vi##op##_##suffix##_relu, P, (W x, W y), x, y, 0, larger(pick(a, b), 0)) \
  ROCM_LOADER_THREE(__vi##op##3_##suffix##_relu, W, P, larger(pick(pick(a, b), c), 0))            \
  ROCM_LOADER_THREE(__viadd##op##_##suffix##_relu, W, P, larger(pick((T)(a + b), c), 0))
#define ROCM_LOADER_EXTREMES(op, pick)                           \
  ROCM_LOADER_EXTREME(op, pick, s32, int, int)                   \
  ROCM_LOADER_EXTREME(op, pick, u32, unsigned, unsigned)         \
  ROCM_LOADER_EXTREME(op, pick, s16x2, unsigned, short)          \
  ROCM_LOADER_EXTREME(op, pick, u16x2, unsigned, unsigned short) \
  ROCM_LOADER_RECTIFIED(op, pick, s32, int, int)                 \
  ROCM_LOADER_RECTIFIED(op, pick, s16x2, unsigned, short)
ROCM_LOADER_EXTREMES(max, larger)
ROCM_LOADER_EXTREMES(min, smaller)

#define ROCM_LOADER_DOT(name, Sum, A, B, VectorA, VectorB, shift)      \
  template <int = 0>                                                   \
  __device__ inline Sum name(Sum a, Sum b, Sum sum) {                  \
    return rocm_loader::cuda::dot<A, B>(a, (unsigned)b >> shift, sum); \
  }                                                                    \
  template <int = 0>                                                   \
  __device__ inline Sum name(VectorA a, VectorB b, Sum sum) {          \
    using namespace rocm_loader::cuda;                                 \
    return dot<A, B>(word(a), word(b) >> shift, sum);                  \
  }
ROCM_LOADER_DOT(__dp4a, int, signed char, signed char, char4, char4, 0)
ROCM_LOADER_DOT(__dp4a, unsigned, unsigned char, unsigned char, uchar4, uchar4, 0)
ROCM_LOADER_DOT(__dp2a_lo, int, short, signed char, short2, char4, 0)
ROCM_LOADER_DOT(__dp2a_lo, unsigned, unsigned short, unsigned char, ushort2, uchar4, 0)
ROCM_LOADER_DOT(__dp2a_hi, int, short, signed char, short2, char4, 16)
ROCM_LOADER_DOT(__dp2a_hi, unsigned, unsigned short, unsigned char, ushort2, uchar4, 16)
