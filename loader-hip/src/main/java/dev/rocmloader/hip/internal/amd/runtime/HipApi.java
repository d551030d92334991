package dev.rocmloader.hip.internal.amd.runtime;

import dev.rocmloader.core.CheckStatus;
import dev.rocmloader.core.internal.binding.Binder;
import dev.rocmloader.core.internal.binding.MayBeMissing;
import dev.rocmloader.core.internal.binding.Pointer;
import dev.rocmloader.hip.internal.driver.RuntimeApi;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** HIP's C functions. {@link Binder} explains the declarations. */
@CheckStatus
public interface HipApi extends RuntimeApi {
  Binder<HipApi> BINDER = Binder.of(MethodHandles.lookup(), HipApi.class);

  // The names are the header's, and a test compares the values with it.
  int hipDeviceAttributeClockRate = 5;
  int hipDeviceAttributeCooperativeLaunch = 10;
  int hipDeviceAttributeHostNativeAtomicSupported = 15;
  int hipDeviceAttributeIntegrated = 16;
  int hipDeviceAttributeL2CacheSize = 19;
  int hipDeviceAttributeMaxBlockDimX = 26;
  int hipDeviceAttributeMaxBlockDimY = 27;
  int hipDeviceAttributeMaxBlockDimZ = 28;
  int hipDeviceAttributeMaxGridDimX = 29;
  int hipDeviceAttributeMaxGridDimY = 30;
  int hipDeviceAttributeMaxGridDimZ = 31;
  int hipDeviceAttributeMaxThreadsPerBlock = 56;
  int hipDeviceAttributeMaxThreadsPerMultiProcessor = 57;
  int hipDeviceAttributeMultiprocessorCount = 63;
  int hipDeviceAttributeMaxSharedMemoryPerBlock = 74;
  int hipDeviceAttributeWarpSize = 87;
  int hipDeviceAttributeMaxSharedMemoryPerMultiprocessor = 10002;
  int hipErrorOutOfMemory = 2;
  int hipErrorIllegalState = 401;
  int hipErrorIllegalAddress = 700;
  int hipErrorLaunchFailure = 719;
  int hipErrorStreamCaptureUnsupported = 900;
  int hipErrorStreamCaptureImplicit = 906;
  int hipMemcpyDefault = 4;
  int hipStreamSetCaptureDependencies = 1;

  String hipGetErrorName(int status);

  int hipGetLastError();

  int hipRuntimeGetVersion(int[] version);

  int hipGetDeviceCount(int[] count);

  @MayBeMissing
  void hipGetDeviceProperties(byte[] properties, int device);

  @MayBeMissing
  void hipGetDevicePropertiesR0600(byte[] properties, int device);

  @CheckStatus
  int hipDeviceGetAttribute(int attribute, int device);

  @CheckStatus
  long hipDeviceTotalMem(int device);

  void hipDeviceGetPCIBusId(byte[] text, int length, int device);

  @MayBeMissing
  void hipDeviceGetUuid(byte[] uuid, int device);

  @CheckStatus
  int hipGetDevice();

  void hipSetDevice(int device);

  int hipDeviceEnablePeerAccess(int peer, int flags);

  void hipMemcpyAsync(
      @Pointer long target, @Pointer long source, long size, int kind, @Pointer long stream);

  void hipMemcpy3DAsync(byte[] parameters, @Pointer long stream);

  int hipGetStreamDeviceId(@Pointer long stream);

  @CheckStatus
  @Pointer
  long hipModuleLoadData(@Pointer long image);

  @CheckStatus
  @Pointer
  long hipModuleGetFunction(@Pointer long module, String name);

  int hipStreamIsCapturing(@Pointer long stream, int[] status);

  @MayBeMissing
  void hipStreamGetCaptureInfo_v2(
      @Pointer long stream, int[] status, long[] id, long[] graph, long[] nodes, long[] count);

  @MayBeMissing
  void hipStreamUpdateCaptureDependencies(
      @Pointer long stream, long @Nullable [] nodes, long count, int flags);
}
