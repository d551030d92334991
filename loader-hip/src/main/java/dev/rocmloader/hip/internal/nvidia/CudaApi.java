package dev.rocmloader.hip.internal.nvidia;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.ffi.Binder;
import dev.rocmloader.core.internal.ffi.Pointer;
import dev.rocmloader.hip.GpuException;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * The CUDA driver's C functions. {@link Binder} explains the declarations. A {@code CUdeviceptr} is
 * an integer, not a pointer.
 */
public interface CudaApi {
  Binder<CudaApi> BINDER = Binder.of(MethodHandles.lookup(), CudaApi.class);

  // The names are the header's, and a test compares the values with it.
  int CUDA_ERROR_INVALID_VALUE = 1;
  int CUDA_ERROR_NOT_FOUND = 500;
  int CUDA_ERROR_NOT_READY = 600;
  int CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED = 704;
  int CUDA_ERROR_STREAM_CAPTURE_IMPLICIT = 906;
  int CU_MEMORYTYPE_UNIFIED = 4;
  int CU_MEMHOSTALLOC_PORTABLE = 1;
  int CU_MEMHOSTALLOC_DEVICEMAP = 2;
  int CU_MEMHOSTREGISTER_PORTABLE = 1;
  int CU_MEMHOSTREGISTER_DEVICEMAP = 2;
  int CU_MEM_ATTACH_GLOBAL = 1;
  int CU_STREAM_NON_BLOCKING = 1;
  int CU_STREAM_CAPTURE_MODE_RELAXED = 2;
  int CU_STREAM_SET_CAPTURE_DEPENDENCIES = 1;
  int CU_EVENT_DISABLE_TIMING = 2;
  int CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL = 9;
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

  int cuDeviceGetCount() throws GpuException;

  int cuDeviceGet(int ordinal) throws GpuException;

  void cuDeviceGetName(byte[] name, int length, int device) throws GpuException;

  int cuDeviceGetAttribute(int attribute, int device) throws GpuException;

  long cuDeviceTotalMem_v2(int device) throws GpuException;

  void cuDeviceGetPCIBusId(byte[] text, int length, int device) throws GpuException;

  void cuDeviceGetUuid_v2(byte[] uuid, int device) throws GpuException;

  @Pointer
  long cuDevicePrimaryCtxRetain(int device) throws GpuException;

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

  @Pointer
  long cuCtxGetCurrent() throws GpuException;

  void cuCtxSetCurrent(@Pointer long context) throws GpuException;

  int cuDeviceCanAccessPeer(int device, int peer) throws GpuException;

  int cuCtxEnablePeerAccess(@Pointer long peer, int flags);

  void cuCtxGetStreamPriorityRange(int[] least, int[] greatest) throws GpuException;

  void cuMemGetInfo_v2(long[] free, long[] total) throws GpuException;

  long cuMemAlloc_v2(long size) throws GpuException;

  void cuMemFree_v2(long memory) throws GpuException;

  @Pointer
  long cuMemHostAlloc(long size, int flags) throws GpuException;

  void cuMemFreeHost(@Pointer long memory) throws GpuException;

  long cuMemAllocManaged(long size, int flags) throws GpuException;

  void cuMemHostRegister_v2(@Pointer long host, long size, int flags) throws GpuException;

  void cuMemHostUnregister(@Pointer long host) throws GpuException;

  long cuMemHostGetDevicePointer_v2(@Pointer long host, int flags) throws GpuException;

  int cuMemGetAddressRange_v2(long[] base, long[] size, long address);

  int cuPointerGetAttribute(int[] value, int attribute, long address);

  void cuMemcpyAsync(long target, long source, long size, @Pointer long stream) throws GpuException;

  void cuMemcpyHtoDAsync_v2(long target, @Pointer long source, long size, @Pointer long stream)
      throws GpuException;

  void cuMemcpyDtoHAsync_v2(long target, @Pointer long source, long size, @Pointer long stream)
      throws GpuException;

  void cuMemcpy3DAsync_v2(byte[] parameters, @Pointer long stream) throws GpuException;

  void cuMemsetD8Async(long target, int value, long count, @Pointer long stream)
      throws GpuException;

  void cuMemsetD16Async(long target, int value, long count, @Pointer long stream)
      throws GpuException;

  void cuMemsetD32Async(long target, int value, long count, @Pointer long stream)
      throws GpuException;

  @Pointer
  long cuStreamCreateWithPriority(int flags, int priority) throws GpuException;

  int cuStreamGetCtx(@Pointer long stream, long[] context);

  void cuStreamDestroy_v2(@Pointer long stream) throws GpuException;

  void cuStreamSynchronize(@Pointer long stream) throws GpuException;

  int cuStreamQuery(@Pointer long stream);

  void cuStreamWaitEvent(@Pointer long stream, @Pointer long event, int flags) throws GpuException;

  void cuStreamAddCallback(
      @Pointer long stream, @Pointer long callback, @Pointer long argument, int flags)
      throws GpuException;

  @Pointer
  long cuEventCreate(int flags) throws GpuException;

  void cuEventDestroy_v2(@Pointer long event) throws GpuException;

  void cuEventRecord(@Pointer long event, @Pointer long stream) throws GpuException;

  int cuEventQuery(@Pointer long event);

  float cuEventElapsedTime(@Pointer long start, @Pointer long end) throws GpuException;

  @Pointer
  long cuModuleLoadData(byte[] image) throws GpuException;

  void cuModuleUnload(@Pointer long module) throws GpuException;

  int cuModuleGetFunction(long[] function, @Pointer long module, String name);

  int cuModuleGetGlobal_v2(long[] address, long[] size, @Pointer long module, String name);

  int cuModuleGetFunctionCount(@Pointer long module) throws GpuException, UnavailableException;

  void cuModuleEnumerateFunctions(long[] functions, int count, @Pointer long module)
      throws GpuException, UnavailableException;

  @Pointer
  long cuFuncGetName(@Pointer long function) throws GpuException, UnavailableException;

  int cuFuncGetParamInfo(@Pointer long function, long index, long[] offset, long[] size)
      throws UnavailableException;

  int cuFuncGetAttribute(int attribute, @Pointer long function) throws GpuException;

  void cuFuncSetAttribute(@Pointer long function, int attribute, int value) throws GpuException;

  int cuOccupancyMaxActiveBlocksPerMultiprocessor(
      @Pointer long function, int blockSize, long dynamicLds) throws GpuException;

  void cuLaunchKernel(
      @Pointer long function,
      int gridX,
      int gridY,
      int gridZ,
      int blockX,
      int blockY,
      int blockZ,
      int dynamicLds,
      @Pointer long stream,
      @Pointer long parameters,
      @Pointer long extra)
      throws GpuException;

  void cuLaunchCooperativeKernel(
      @Pointer long function,
      int gridX,
      int gridY,
      int gridZ,
      int blockX,
      int blockY,
      int blockZ,
      int dynamicLds,
      @Pointer long stream,
      @Pointer long parameters)
      throws GpuException;

  int cuThreadExchangeStreamCaptureMode(int[] mode);

  int cuStreamIsCapturing(@Pointer long stream, @Pointer long status);

  void cuStreamBeginCapture_v2(@Pointer long stream, int mode) throws GpuException;

  void cuStreamGetCaptureInfo_v3(
      @Pointer long stream,
      int[] status,
      long[] id,
      long[] graph,
      long[] nodes,
      long[] edges,
      long[] count)
      throws GpuException, UnavailableException;

  void cuStreamUpdateCaptureDependencies_v2(
      @Pointer long stream, long @Nullable [] nodes, @Pointer long edges, long count, int flags)
      throws GpuException, UnavailableException;

  @Pointer
  long cuGraphAddChildGraphNode(
      @Pointer long graph, @Pointer long after, long count, @Pointer long child)
      throws GpuException;

  void cuStreamEndCapture(@Pointer long stream, long[] graph) throws GpuException;

  @Pointer
  long cuGraphInstantiateWithFlags(@Pointer long graph, long flags) throws GpuException;

  void cuGraphDestroy(@Pointer long graph) throws GpuException;

  void cuGraphLaunch(@Pointer long executable, @Pointer long stream) throws GpuException;

  void cuGraphExecDestroy(@Pointer long executable) throws GpuException;
}
