package dev.rocmloader.hip.internal.driver;

import dev.rocmloader.core.CheckStatus;
import dev.rocmloader.core.internal.binding.MayBeMissing;
import dev.rocmloader.core.internal.binding.Pointer;

/** The C functions and constants that HIP took from CUDA's driver unchanged, by HIP's names. */
@CheckStatus
public interface RuntimeApi {
  int hipErrorNotFound = 500;
  int hipErrorNotReady = 600;
  int hipErrorPeerAccessAlreadyEnabled = 704;
  int hipHostMallocPortable = 1;
  int hipHostMallocMapped = 2;
  int hipHostRegisterPortable = 1;
  int hipHostRegisterMapped = 2;
  int hipMemAttachGlobal = 1;
  int hipStreamNonBlocking = 1;
  int hipStreamCaptureModeRelaxed = 2;
  int hipEventDisableTiming = 2;
  int HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL = 9;

  @CheckStatus
  int hipDeviceCanAccessPeer(int device, int peer);

  void hipDeviceGetStreamPriorityRange(int[] least, int[] greatest);

  void hipMemGetInfo(long[] free, long[] total);

  @CheckStatus
  @Pointer
  long hipMalloc(long size);

  void hipFree(@Pointer long memory);

  @CheckStatus
  @Pointer
  long hipHostMalloc(long size, int flags);

  void hipHostFree(@Pointer long memory);

  @CheckStatus
  @Pointer
  long hipMallocManaged(long size, int flags);

  void hipHostRegister(@Pointer long host, long size, int flags);

  void hipHostUnregister(@Pointer long host);

  @CheckStatus
  @Pointer
  long hipHostGetDevicePointer(@Pointer long host, int flags);

  int hipMemGetAddressRange(long[] base, long[] size, @Pointer long address);

  int hipPointerGetAttribute(int[] value, int attribute, @Pointer long address);

  void hipMemsetD8Async(@Pointer long target, int value, long count, @Pointer long stream);

  void hipMemsetD16Async(@Pointer long target, int value, long count, @Pointer long stream);

  void hipMemsetD32Async(@Pointer long target, int value, long count, @Pointer long stream);

  @CheckStatus
  @Pointer
  long hipStreamCreateWithPriority(int flags, int priority);

  void hipStreamDestroy(@Pointer long stream);

  void hipStreamSynchronize(@Pointer long stream);

  int hipStreamQuery(@Pointer long stream);

  void hipStreamWaitEvent(@Pointer long stream, @Pointer long event, int flags);

  void hipStreamAddCallback(
      @Pointer long stream, @Pointer long callback, @Pointer long argument, int flags);

  @CheckStatus
  @Pointer
  long hipEventCreateWithFlags(int flags);

  void hipEventDestroy(@Pointer long event);

  void hipEventRecord(@Pointer long event, @Pointer long stream);

  int hipEventQuery(@Pointer long event);

  @CheckStatus
  float hipEventElapsedTime(@Pointer long start, @Pointer long end);

  void hipModuleUnload(@Pointer long module);

  int hipModuleGetGlobal(long[] address, long[] size, @Pointer long module, String name);

  @CheckStatus
  int hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
      @Pointer long function, int blockSize, long dynamicLds);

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
      @Pointer long extra);

  @MayBeMissing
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
      @Pointer long parameters);

  int hipThreadExchangeStreamCaptureMode(int[] mode);

  @MayBeMissing
  void hipStreamBeginCapture(@Pointer long stream, int mode);

  @MayBeMissing
  @CheckStatus
  @Pointer
  long hipGraphAddChildGraphNode(
      @Pointer long graph, @Pointer long after, long count, @Pointer long child);

  @MayBeMissing
  void hipStreamEndCapture(@Pointer long stream, long[] graph);

  @MayBeMissing
  @CheckStatus
  @Pointer
  long hipGraphInstantiateWithFlags(@Pointer long graph, long flags);

  @MayBeMissing
  void hipGraphDestroy(@Pointer long graph);

  @MayBeMissing
  void hipGraphLaunch(@Pointer long executable, @Pointer long stream);

  @MayBeMissing
  void hipGraphExecDestroy(@Pointer long executable);
}
