// Somebody else's JNI library. It links HIP, HIPRTC, HSA and rocBLAS, and knows nothing of us.
#include <hip/hip_runtime.h>
#include <hip/hiprtc.h>
#include <hsa/hsa.h>

#define NATIVE(name, ...) \
  extern "C" int Java_dev_rocmloader_tests_guests_Engine_##name(void *, void *, ##__VA_ARGS__)

extern "C" int rocblas_create_handle(void **handle);
extern "C" int rocblas_destroy_handle(void *handle);
extern "C" int rocblas_sscal(void *handle, int n, const float *alpha, float *x, int stride);

__global__ void fill(int *p) { p[__builtin_amdgcn_workitem_id_x()] = __builtin_amdgcn_workitem_id_x() + 100; }

NATIVE(fill, long address, int n) {
  fill<<<1, n>>>((int *)address);
  return hipDeviceSynchronize();
}

NATIVE(devices) {
  int count = 0;
  return hipGetDeviceCount(&count) ? 0 : count;
}

NATIVE(agents) {
  int count = 0;
  hsa_iterate_agents([](hsa_agent_t, void *count) { return ++*(int *)count, HSA_STATUS_SUCCESS; }, &count);
  return count;
}

NATIVE(compile) {
  hiprtcProgram program;
  hiprtcCreateProgram(&program, "__global__ void k() {}", "k.hip", 0, nullptr, nullptr);
  int status = hiprtcCompileProgram(program, 0, nullptr);
  hiprtcDestroyProgram(&program);
  return status;
}

NATIVE(scale, long address, int n, float factor) {
  void *handle;
  if (int status = rocblas_create_handle(&handle)) return status;
  int status = rocblas_sscal(handle, n, &factor, (float *)address, 1) | hipDeviceSynchronize();
  return status | rocblas_destroy_handle(handle);
}
