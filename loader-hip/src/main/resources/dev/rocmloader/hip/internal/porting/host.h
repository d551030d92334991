// What CUDA's runtime header gives host code beyond HIP's. That code is dropped, so declarations
// do.
#include <assert.h>
#include <math.h>
#include <string.h>
#include <time.h>

#include <new>
#include <utility>

template <class... Parameters>
hipError_t hipFuncSetAttribute(void (*kernel)(Parameters...), hipFuncAttribute, int);
template <class... Parameters>
hipError_t hipFuncGetAttributes(hipFuncAttributes *, void (*kernel)(Parameters...));
template <class... Parameters>
hipError_t hipFuncSetCacheConfig(void (*kernel)(Parameters...), hipFuncCache_t);
template <class... Parameters>
hipError_t hipFuncSetSharedMemConfig(void (*kernel)(Parameters...), hipSharedMemConfig);
hipError_t hipEventCreate(hipEvent_t *, unsigned flags);

// CUDA has this on the device too.
__device__ inline const char *hipGetErrorString(hipError_t error) {
  return error == hipSuccess ? "no error" : "an error";
}

#pragma clang diagnostic ignored "-Wunused-result"
#pragma clang diagnostic ignored "-Wunused-value"
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
#pragma clang diagnostic ignored "-Wc++11-narrowing"
