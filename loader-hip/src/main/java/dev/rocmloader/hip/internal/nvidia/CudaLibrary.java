package dev.rocmloader.hip.internal.nvidia;

import dev.rocmloader.core.internal.binding.Binding;
import dev.rocmloader.core.internal.binding.Translator;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.ffi.NativeProcess;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.GpuException;

/**
 * libcuda in this JVM or in a child runtime, and the one place where its statuses become
 * exceptions.
 */
final class CudaLibrary implements Translator {
  final Binding<CudaApi> binding;

  /** The functions, called with whatever context is current. */
  final CudaApi cuda;

  private final NativeProcess process;

  CudaLibrary(NativeRuntime runtime) {
    process = runtime.process();
    binding = CudaApi.BINDER.bind(runtime.library(Role.RUNTIME), this, CudaApi.NAMES);
    cuda = binding.functions();
  }

  @Override
  public GpuException failure(String function, int status) {
    return failure(function, "", status);
  }

  GpuException failure(String what, String where, int status) {
    long[] name = new long[1];
    long[] meaning = new long[1];
    String reason =
        cuda.cuGetErrorName(status, name) == 0 && cuda.cuGetErrorString(status, meaning) == 0
            ? process.text(name[0]) + " (" + status + "), " + process.text(meaning[0])
            : "status " + status;
    return new GpuException(what + " failed" + where + ": " + reason, status);
  }
}
