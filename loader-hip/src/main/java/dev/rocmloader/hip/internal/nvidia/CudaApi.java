package dev.rocmloader.hip.internal.nvidia;

import static java.util.Map.entry;

import dev.rocmloader.core.CheckStatus;
import dev.rocmloader.core.internal.binding.Binder;
import dev.rocmloader.core.internal.binding.MayBeMissing;
import dev.rocmloader.core.internal.binding.Pointer;
import dev.rocmloader.hip.internal.driver.RuntimeApi;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The CUDA driver's C functions. {@link Binder} explains the declarations. A {@code CUdeviceptr} is
 * an integer, not a pointer.
 */
@CheckStatus
public interface CudaApi extends RuntimeApi {
  Binder<CudaApi> BINDER = Binder.of(MethodHandles.lookup(), CudaApi.class);

  /** What CUDA calls the functions of {@link RuntimeApi}. */
  Map<String, String> NAMES =
      Map.ofEntries(
          entry("hipDeviceCanAccessPeer", "cuDeviceCanAccessPeer"),
          entry("hipDeviceGetStreamPriorityRange", "cuCtxGetStreamPriorityRange"),
          entry("hipMemGetInfo", "cuMemGetInfo_v2"),
          entry("hipMalloc", "cuMemAlloc_v2"),
          entry("hipFree", "cuMemFree_v2"),
          entry("hipHostMalloc", "cuMemHostAlloc"),
          entry("hipHostFree", "cuMemFreeHost"),
          entry("hipMallocManaged", "cuMemAllocManaged"),
          entry("hipHostRegister", "cuMemHostRegister_v2"),
          entry("hipHostUnregister", "cuMemHostUnregister"),
          entry("hipHostGetDevicePointer", "cuMemHostGetDevicePointer_v2"),
          entry("hipMemGetAddressRange", "cuMemGetAddressRange_v2"),
          entry("hipPointerGetAttribute", "cuPointerGetAttribute"),
          entry("hipMemsetD8Async", "cuMemsetD8Async"),
          entry("hipMemsetD16Async", "cuMemsetD16Async"),
          entry("hipMemsetD32Async", "cuMemsetD32Async"),
          entry("hipStreamCreateWithPriority", "cuStreamCreateWithPriority"),
          entry("hipStreamDestroy", "cuStreamDestroy_v2"),
          entry("hipStreamSynchronize", "cuStreamSynchronize"),
          entry("hipStreamQuery", "cuStreamQuery"),
          entry("hipStreamWaitEvent", "cuStreamWaitEvent"),
          entry("hipStreamAddCallback", "cuStreamAddCallback"),
          entry("hipEventCreateWithFlags", "cuEventCreate"),
          entry("hipEventDestroy", "cuEventDestroy_v2"),
          entry("hipEventRecord", "cuEventRecord"),
          entry("hipEventQuery", "cuEventQuery"),
          entry("hipEventElapsedTime", "cuEventElapsedTime"),
          entry("hipModuleUnload", "cuModuleUnload"),
          entry("hipModuleGetGlobal", "cuModuleGetGlobal_v2"),
          entry(
              "hipModuleOccupancyMaxActiveBlocksPerMultiprocessor",
              "cuOccupancyMaxActiveBlocksPerMultiprocessor"),
          entry("hipModuleLaunchKernel", "cuLaunchKernel"),
          entry("hipModuleLaunchCooperativeKernel", "cuLaunchCooperativeKernel"),
          entry("hipThreadExchangeStreamCaptureMode", "cuThreadExchangeStreamCaptureMode"),
          entry("hipStreamBeginCapture", "cuStreamBeginCapture_v2"),
          entry("hipGraphAddChildGraphNode", "cuGraphAddChildGraphNode"),
          entry("hipStreamEndCapture", "cuStreamEndCapture"),
          entry("hipGraphInstantiateWithFlags", "cuGraphInstantiateWithFlags"),
          entry("hipGraphDestroy", "cuGraphDestroy"),
          entry("hipGraphLaunch", "cuGraphLaunch"),
          entry("hipGraphExecDestroy", "cuGraphExecDestroy"));

  // The names are the header's, and a test compares the values with it.
  int CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 1;
  int CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X = 2;
  int CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y = 3;
  int CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z = 4;
  int CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X = 5;
  int CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y = 6;
  int CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z = 7;
  int CU_DEVICE_ATTRIBUTE_WARP_SIZE = 10;
  int CU_DEVICE_ATTRIBUTE_CLOCK_RATE = 13;
  int CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16;
  int CU_DEVICE_ATTRIBUTE_INTEGRATED = 18;
  int CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE = 38;
  int CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR = 39;
  int CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75;
  int CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76;
  int CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR = 81;
  int CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS = 89;
  int CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH = 95;
  int CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97;
  int CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0;
  int CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES = 1;
  int CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES = 3;
  int CU_FUNC_ATTRIBUTE_NUM_REGS = 4;
  int CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8;
  int CUDA_ERROR_INVALID_VALUE = 1;
  int CUDA_ERROR_STREAM_CAPTURE_IMPLICIT = 906;
  int CU_MEMORYTYPE_UNIFIED = 4;
  int CU_STREAM_SET_CAPTURE_DEPENDENCIES = 1;
  int CU_JIT_MAX_REGISTERS = 0;
  int CU_JIT_ERROR_LOG_BUFFER = 5;
  int CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6;
  int CU_JIT_OPTIMIZATION_LEVEL = 7;
  int CU_JIT_TARGET = 9;
  int CU_JIT_GENERATE_DEBUG_INFO = 11;
  int CU_JIT_GENERATE_LINE_INFO = 13;
  int CU_JIT_INPUT_CUBIN = 0;
  int CU_JIT_INPUT_PTX = 1;
  int CU_COMPUTE_ACCELERATED_TARGET_BASE = 0x10000;
  int CU_COMPUTE_FAMILY_TARGET_BASE = 0x20000;

  int cuInit(int flags);

  int cuGetErrorName(int status, long[] name);

  int cuGetErrorString(int status, long[] meaning);

  @CheckStatus
  int cuDeviceGetCount();

  @CheckStatus
  int cuDeviceGet(int ordinal);

  void cuDeviceGetName(byte[] name, int length, int device);

  @CheckStatus
  int cuDeviceGetAttribute(int attribute, int device);

  @CheckStatus
  long cuDeviceTotalMem_v2(int device);

  void cuDeviceGetPCIBusId(byte[] text, int length, int device);

  void cuDeviceGetUuid_v2(byte[] uuid, int device);

  @CheckStatus
  @Pointer
  long cuDevicePrimaryCtxRetain(int device);

  int cuDevicePrimaryCtxRelease_v2(int device);

  int cuLinkCreate_v2(int count, @Pointer long options, @Pointer long values, long[] state);

  int cuLinkAddData_v2(
      @Pointer long state,
      int type,
      byte[] data,
      long size,
      String name,
      int count,
      @Pointer long options,
      @Pointer long values);

  int cuLinkComplete(@Pointer long state, long[] cubin, long[] size);

  int cuLinkDestroy(@Pointer long state);

  @CheckStatus
  @Pointer
  long cuCtxGetCurrent();

  void cuCtxSetCurrent(@Pointer long context);

  int cuCtxEnablePeerAccess(@Pointer long peer, int flags);

  void cuMemcpyAsync(long target, long source, long size, @Pointer long stream);

  void cuMemcpyHtoDAsync_v2(long target, @Pointer long source, long size, @Pointer long stream);

  void cuMemcpyDtoHAsync_v2(@Pointer long target, long source, long size, @Pointer long stream);

  void cuMemcpy3DAsync_v2(byte[] parameters, @Pointer long stream);

  int cuStreamGetCtx(@Pointer long stream, long[] context);

  @CheckStatus
  @Pointer
  long cuModuleLoadData(byte[] image);

  int cuModuleGetFunction(long[] function, @Pointer long module, String name);

  @MayBeMissing
  @CheckStatus
  int cuModuleGetFunctionCount(@Pointer long module);

  @MayBeMissing
  void cuModuleEnumerateFunctions(long[] functions, int count, @Pointer long module);

  @MayBeMissing
  @CheckStatus
  @Pointer
  long cuFuncGetName(@Pointer long function);

  @MayBeMissing
  int cuFuncGetParamInfo(@Pointer long function, long index, long[] offset, long[] size);

  @CheckStatus
  int cuFuncGetAttribute(int attribute, @Pointer long function);

  void cuFuncSetAttribute(@Pointer long function, int attribute, int value);

  int cuStreamIsCapturing(@Pointer long stream, @Pointer long status);

  @MayBeMissing
  void cuStreamGetCaptureInfo_v3(
      @Pointer long stream,
      int[] status,
      long[] id,
      long[] graph,
      long[] nodes,
      long[] edges,
      long[] count);

  @MayBeMissing
  void cuStreamUpdateCaptureDependencies_v2(
      @Pointer long stream, long @Nullable [] nodes, @Pointer long edges, long count, int flags);
}
