package dev.rocmloader.hip.internal.amd;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.ffi.Binder;
import dev.rocmloader.core.internal.ffi.Pointer;
import dev.rocmloader.hip.GpuException;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** HIP's C functions. {@link Binder} explains the declarations. */
public interface HipApi {
  Binder<HipApi> BINDER = Binder.of(MethodHandles.lookup(), HipApi.class);

  // The names are the header's, and a test compares the values with it.
  int hipErrorNotFound = 500;
  int hipErrorOutOfMemory = 2;
  int hipErrorIllegalState = 401;
  int hipErrorIllegalAddress = 700;
  int hipErrorNotReady = 600;
  int hipErrorPeerAccessAlreadyEnabled = 704;
  int hipErrorLaunchFailure = 719;
  int hipErrorStreamCaptureUnsupported = 900;
  int hipErrorStreamCaptureImplicit = 906;
  int hipHostMallocPortable = 1;
  int hipHostMallocMapped = 2;
  int hipHostRegisterPortable = 1;
  int hipHostRegisterMapped = 2;
  int hipMemAttachGlobal = 1;
  int hipMemcpyDefault = 4;
  int hipStreamNonBlocking = 1;
  int hipStreamCaptureModeRelaxed = 2;
  int hipStreamSetCaptureDependencies = 1;
  int hipEventDisableTiming = 2;
  int HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL = 9;

  String hipGetErrorName(int status);

  int hipGetLastError();

  int hipRuntimeGetVersion(int[] version);

  int hipGetDeviceCount(int[] count);

  void hipGetDeviceProperties(byte[] properties, int device)
      throws GpuException, UnavailableException;

  void hipGetDevicePropertiesR0600(byte[] properties, int device)
      throws GpuException, UnavailableException;

  int hipDeviceGetAttribute(int attribute, int device) throws GpuException;

  long hipDeviceTotalMem(int device) throws GpuException;

  void hipDeviceGetPCIBusId(byte[] text, int length, int device) throws GpuException;

  void hipDeviceGetUuid(byte[] uuid, int device) throws GpuException, UnavailableException;

  int hipGetDevice() throws GpuException;

  void hipSetDevice(int device) throws GpuException;

  int hipDeviceCanAccessPeer(int device, int peer) throws GpuException;

  int hipDeviceEnablePeerAccess(int peer, int flags);

  void hipDeviceGetStreamPriorityRange(int[] least, int[] greatest) throws GpuException;

  void hipMemGetInfo(long[] free, long[] total) throws GpuException;

  @Pointer
  long hipMalloc(long size) throws GpuException;

  void hipFree(@Pointer long memory) throws GpuException;

  @Pointer
  long hipHostMalloc(long size, int flags) throws GpuException;

  void hipHostFree(@Pointer long memory) throws GpuException;

  @Pointer
  long hipMallocManaged(long size, int flags) throws GpuException;

  void hipHostRegister(@Pointer long host, long size, int flags) throws GpuException;

  void hipHostUnregister(@Pointer long host) throws GpuException;

  @Pointer
  long hipHostGetDevicePointer(@Pointer long host, int flags) throws GpuException;

  int hipMemGetAddressRange(long[] base, long[] size, @Pointer long address);

  int hipPointerGetAttribute(int[] value, int attribute, @Pointer long address);

  void hipMemcpyAsync(
      @Pointer long target, @Pointer long source, long size, int kind, @Pointer long stream)
      throws GpuException;

  void hipMemcpy3DAsync(byte[] parameters, @Pointer long stream) throws GpuException;

  void hipMemsetD8Async(@Pointer long target, int value, long count, @Pointer long stream)
      throws GpuException;

  void hipMemsetD16Async(@Pointer long target, int value, long count, @Pointer long stream)
      throws GpuException;

  void hipMemsetD32Async(@Pointer long target, int value, long count, @Pointer long stream)
      throws GpuException;

  @Pointer
  long hipStreamCreateWithPriority(int flags, int priority) throws GpuException;

  int hipGetStreamDeviceId(@Pointer long stream);

  void hipStreamDestroy(@Pointer long stream) throws GpuException;

  void hipStreamSynchronize(@Pointer long stream) throws GpuException;

  int hipStreamQuery(@Pointer long stream);

  void hipStreamWaitEvent(@Pointer long stream, @Pointer long event, int flags) throws GpuException;

  void hipStreamAddCallback(
      @Pointer long stream, @Pointer long callback, @Pointer long argument, int flags)
      throws GpuException;

  @Pointer
  long hipEventCreateWithFlags(int flags) throws GpuException;

  void hipEventDestroy(@Pointer long event) throws GpuException;

  void hipEventRecord(@Pointer long event, @Pointer long stream) throws GpuException;

  int hipEventQuery(@Pointer long event);

  float hipEventElapsedTime(@Pointer long start, @Pointer long end) throws GpuException;

  @Pointer
  long hipModuleLoadData(@Pointer long image) throws GpuException;

  void hipModuleUnload(@Pointer long module) throws GpuException;

  @Pointer
  long hipModuleGetFunction(@Pointer long module, String name) throws GpuException;

  int hipModuleGetGlobal(long[] address, long[] size, @Pointer long module, String name);

  int hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
      @Pointer long function, int blockSize, long dynamicLds) throws GpuException;

  void hipModuleLaunchKernel(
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

  void hipModuleLaunchCooperativeKernel(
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
      throws GpuException, UnavailableException;

  int hipThreadExchangeStreamCaptureMode(int[] mode);

  int hipStreamIsCapturing(@Pointer long stream, int[] status);

  void hipStreamBeginCapture(@Pointer long stream, int mode)
      throws GpuException, UnavailableException;

  void hipStreamGetCaptureInfo_v2(
      @Pointer long stream, int[] status, long[] id, long[] graph, long[] nodes, long[] count)
      throws GpuException, UnavailableException;

  void hipStreamUpdateCaptureDependencies(
      @Pointer long stream, long @Nullable [] nodes, long count, int flags)
      throws GpuException, UnavailableException;

  @Pointer
  long hipGraphAddChildGraphNode(
      @Pointer long graph, @Pointer long after, long count, @Pointer long child)
      throws GpuException, UnavailableException;

  void hipStreamEndCapture(@Pointer long stream, long[] graph)
      throws GpuException, UnavailableException;

  @Pointer
  long hipGraphInstantiateWithFlags(@Pointer long graph, long flags)
      throws GpuException, UnavailableException;

  void hipGraphDestroy(@Pointer long graph) throws GpuException, UnavailableException;

  void hipGraphLaunch(@Pointer long executable, @Pointer long stream)
      throws GpuException, UnavailableException;

  void hipGraphExecDestroy(@Pointer long executable) throws GpuException, UnavailableException;
}
