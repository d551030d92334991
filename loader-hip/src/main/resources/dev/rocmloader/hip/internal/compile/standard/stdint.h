// Keeps glibc from declaring these names as other types.
#define _BITS_STDINT_UINTN_H 1
#define _BITS_STDINT_LEAST_H 1

#define ROCM_LOADER_INTEGERS(bits, type, fast)                \
  typedef signed type int##bits##_t, int_least##bits##_t;     \
  typedef unsigned type uint##bits##_t, uint_least##bits##_t; \
  typedef signed fast int_fast##bits##_t;                     \
  typedef unsigned fast uint_fast##bits##_t;
ROCM_LOADER_INTEGERS(8, char, char)
ROCM_LOADER_INTEGERS(16, short, short)
ROCM_LOADER_INTEGERS(32, int, int)
ROCM_LOADER_INTEGERS(64, ROCM_LOADER_INT64, ROCM_LOADER_INT64)
#undef ROCM_LOADER_INTEGERS
typedef ROCM_LOADER_INTPTR intptr_t;
typedef unsigned ROCM_LOADER_INTPTR uintptr_t;
typedef int64_t intmax_t;
typedef uint64_t uintmax_t;

#define INT8_C(number) number
#define INT16_C(number) number
#define INT32_C(number) number
#define INT64_C(number) ROCM_LOADER_INT64_C(number)
#define UINT8_C(number) number
#define UINT16_C(number) number
#define UINT32_C(number) number##U
#define UINT64_C(number) ROCM_LOADER_INT64_C(number##U)

#define INT8_MAX 127
#define INT16_MAX 32767
#define INT32_MAX 2147483647
#define INT64_MAX INT64_C(9223372036854775807)
#define INT8_MIN (-INT8_MAX - 1)
#define INT16_MIN (-INT16_MAX - 1)
#define INT32_MIN (-INT32_MAX - 1)
#define INT64_MIN (-INT64_MAX - 1)
#define UINT8_MAX 255
#define UINT16_MAX 65535
#define UINT32_MAX 4294967295U
#define UINT64_MAX UINT64_C(18446744073709551615)
#define INTPTR_MIN INT64_MIN
#define INTPTR_MAX INT64_MAX
#define UINTPTR_MAX UINT64_MAX
#define INTMAX_MIN INT64_MIN
#define INTMAX_MAX INT64_MAX
#define UINTMAX_MAX UINT64_MAX
#define PTRDIFF_MIN INT64_MIN
#define PTRDIFF_MAX INT64_MAX
#define SIZE_MAX UINT64_MAX
