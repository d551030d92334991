// A HIP program that knows nothing of us. Its argument says what it does.
#include <hip/hip_runtime.h>

#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

#define MUST(call) \
  if (hipError_t status = call) exit((printf("%s: %s\n", #call, hipGetErrorName(status)), 9))

__global__ void count(int *p) { p[__builtin_amdgcn_workitem_id_x()] = __builtin_amdgcn_workitem_id_x() + 1; }

static void print_sum(int *p, hipStream_t stream = nullptr) {
  int values[4];
  count<<<1, 4, 0, stream>>>(p);
  MUST(hipMemcpyWithStream(values, p, sizeof values, hipMemcpyDeviceToHost, stream));
  printf("%d\n", values[0] + values[1] + values[2] + values[3]);
}

static int *allocate() {
  int *p;
  MUST(hipMalloc(&p, 16));
  return p;
}

static void print_whether_a_jvm_runs() {
  std::ifstream maps("/proc/self/maps");
  std::string all(std::istreambuf_iterator<char>(maps), {});
  puts(all.find("libjvm.so") == all.npos ? "no JVM" : "a JVM");
}

static void use_pools() {
  hipStream_t stream;
  hipMemPool_t pool;
  hipMemPoolProps properties = {hipMemAllocationTypePinned, hipMemHandleTypeNone, {hipMemLocationTypeDevice, 0}};
  int *p;
  MUST(hipStreamCreate(&stream));
  MUST(hipMallocAsync(&p, 16, stream));
  print_sum(p, stream);
  MUST(hipFreeAsync(p, stream));
  MUST(hipMemPoolCreate(&pool, &properties));
  MUST(hipMallocFromPoolAsync(&p, 64 << 20, pool, stream));
  print_sum(p + (15 << 20), stream);
  MUST(hipFreeAsync(p, stream));
  MUST(hipStreamSynchronize(stream));
  MUST(hipMemPoolDestroy(pool));
}

// One allocation is mapped twice, so what a kernel writes to the first place is in the second.
static void use_virtual_memory() {
  hipMemAllocationProp properties = {hipMemAllocationTypePinned, hipMemHandleTypeNone, {hipMemLocationTypeDevice, 0}};
  hipMemAccessDesc access = {properties.location, hipMemAccessFlagsProtReadWrite};
  hipMemGenericAllocationHandle_t handle;
  size_t size;
  char *range;
  MUST(hipMemGetAllocationGranularity(&size, &properties, hipMemAllocationGranularityMinimum));
  MUST(hipMemAddressReserve((void **)&range, 2 * size, 0, nullptr, 0));
  MUST(hipMemCreate(&handle, size, &properties, 0));
  for (char *place : {range, range + size}) {
    MUST(hipMemMap(place, size, 0, handle, 0));
    MUST(hipMemSetAccess(place, size, &access, 1));
  }
  print_sum((int *)range);
  int last = 0;
  MUST(hipMemcpy(&last, range + size + 12, 4, hipMemcpyDeviceToHost));
  printf("%d\n", last);
  MUST(hipMemUnmap(range, size));
  count<<<1, 1>>>((int *)range);
  puts(hipGetErrorName(hipDeviceSynchronize()));
  MUST(hipMemUnmap(range + size, size));
  MUST(hipMemRelease(handle));
  MUST(hipMemAddressFree(range, 2 * size));
}

static sigjmp_buf after_fault;

int main(int, char **words) {
  std::string what = words[1];
  if (what == "sum") {
    int *p = allocate();
    print_whether_a_jvm_runs();
    print_sum(p);
    print_whether_a_jvm_runs();
  } else if (what == "chips") {
    hipDeviceProp_t properties;
    for (int i = 0; !hipSetDevice(i) && !hipGetDeviceProperties(&properties, i); i++) {
      printf("%d ", properties.warpSize);
      print_sum(allocate());
    }
  } else if (what == "overrun") {
    int *p = allocate();
    count<<<1, 5>>>(p);
    puts(hipGetErrorName(hipDeviceSynchronize()));
    print_sum(p);
  } else if (what == "pools") {
    use_pools();
  } else if (what == "virtual") {
    use_virtual_memory();
  } else if (what == "handler" || what == "crash") {
    print_sum(allocate());
    if (what == "handler") signal(SIGSEGV, [](int) { siglongjmp(after_fault, 1); });
    if (!sigsetjmp(after_fault, 1)) *(volatile int *)nullptr = 1;
    print_sum(allocate());
  }
}
