// Precedes every source. The other headers here stand in where the system's are missing, or clash
// with what the compiler has built in.
#if defined(__CUDACC_RTC__) || HIP_VERSION_MAJOR < 7
#define ROCM_LOADER_OWN_HEADERS 1
// Keeps glibc's <stdlib.h> from declaring int64_t as another type.
#define _BITS_STDINT_INTN_H 1
#endif
// NVIDIA's libraries have long long, and so have the HIPRTCs that declare int64_t themselves.
#if defined(ROCM_LOADER_OWN_HEADERS) || __SIZEOF_LONG__ != 8
#define ROCM_LOADER_INT64 long long
#define ROCM_LOADER_INT64_C(number) number##LL
#else
#define ROCM_LOADER_INT64 long
#define ROCM_LOADER_INT64_C(number) number##L
#endif
#ifdef __CUDACC_RTC__
#define ROCM_LOADER_INTPTR long long
// NVRTC lacks clang's built-in functions, but takes these as constants.
#define ROCM_LOADER_INFINITY (1.0f / 0.0f)
#define ROCM_LOADER_NAN (0.0f / 0.0f)
#else
#define ROCM_LOADER_INTPTR __INTPTR_TYPE__
#define ROCM_LOADER_INFINITY __builtin_huge_valf()
#define ROCM_LOADER_NAN __builtin_nanf("")
#endif
