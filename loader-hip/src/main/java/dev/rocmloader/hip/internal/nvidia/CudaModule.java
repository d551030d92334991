package dev.rocmloader.hip.internal.nvidia;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.host.LargeStack;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hsa.internal.launch.KernelFacts;
import dev.rocmloader.hsa.internal.launch.LoadedModule;
import dev.rocmloader.hsa.internal.launch.Parameter;
import dev.rocmloader.hsa.internal.launch.Parameter.Kind;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.internal.bytes.NvidiaCode;
import dev.rocmloader.target.internal.types.KernelTypes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A cubin, a fatbin or PTX in the CUDA driver. */
final class CudaModule implements LoadedModule<KernelFacts> {
  private final CudaApi cuda;
  private final CudaDriver device;
  private final boolean describesKernels;
  private final KernelTypes types;
  private final long handle;

  CudaModule(CudaApi cuda, CudaDriver device, boolean describesKernels, byte[] binary) {
    this.cuda = cuda;
    this.device = device;
    this.describesKernels = describesKernels;
    Driver.checkNotInCallback();
    byte[] image = image(binary, device);
    types = new KernelTypes(NvidiaCode.isPtx(binary) ? binary : image);
    // The driver compiles PTX as it loads.
    handle = LargeStack.call("rocm-loader-module", () -> cuda.cuModuleLoadData(image));
  }

  /** The driver takes no size, so it must get only what says where it ends. */
  private static byte[] image(byte[] binary, Driver device) {
    ByteBuffer header = ByteBuffer.wrap(binary).order(ByteOrder.LITTLE_ENDIAN);
    if (NvidiaCode.isFatbin(binary)) {
      long size = header.getLong(8);
      if (size < 0 || size > binary.length - Short.toUnsignedInt(header.getShort(6))) {
        throw new IllegalArgumentException(
            "The fatbin is truncated: it declares " + size + " bytes and has " + binary.length);
      }
      return binary;
    }
    if (NvidiaCode.isPtx(binary)) {
      return Arrays.copyOf(binary, binary.length + 1);
    }
    try (GpuBinary parsed = GpuBinary.of(binary)) {
      return parsed.select(device.facts().arch().target()).bytes();
    }
  }

  @Override
  public long handle() {
    return handle;
  }

  @Override
  public @Nullable Variable variable(String symbol) {
    return device.variable(handle, symbol);
  }

  @Override
  public List<String> kernelNames() {
    requireIntrospection();
    long[] functions = new long[cuda.cuModuleGetFunctionCount(handle)];
    if (functions.length > 0) {
      cuda.cuModuleEnumerateFunctions(functions, functions.length, handle);
    }
    return Arrays.stream(functions)
        .map(cuda::cuFuncGetName)
        .mapToObj(LocalProcess.get()::text)
        .toList();
  }

  @Override
  public @Nullable KernelFacts kernel(String name) {
    requireIntrospection();
    long[] found = new long[1];
    int status = cuda.cuModuleGetFunction(found, handle, name);
    if (status == CudaApi.hipErrorNotFound) {
      return null;
    } else if (status != 0) {
      throw device.failure("cuModuleGetFunction", status);
    }
    long function = found[0];
    int lds = get(CudaApi.CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function);
    // CUDA stops at 48 KiB unless asked. HIP has no such step, so neither has our API.
    cuda.cuFuncSetAttribute(
        function,
        CudaApi.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
        device.facts().arch().ldsPerWorkgroup() - lds);
    return new KernelFacts(
        function,
        Parameter.described(parameters(function), types.of(name)),
        device.facts().arch().waveSize(),
        get(CudaApi.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function),
        null,
        lds,
        get(CudaApi.CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function),
        get(CudaApi.CU_FUNC_ATTRIBUTE_NUM_REGS, function),
        false,
        null);
  }

  private List<Parameter> parameters(long function) {
    List<Parameter> parameters = new ArrayList<>();
    while (true) {
      long[] size = new long[1];
      int status = cuda.cuFuncGetParamInfo(function, parameters.size(), new long[1], size);
      if (status == CudaApi.CUDA_ERROR_INVALID_VALUE) { // The only way to learn the count.
        return parameters;
      } else if (status != 0) {
        throw device.failure("cuFuncGetParamInfo", status);
      }
      Kind kind = size[0] == Long.BYTES ? Kind.EITHER : Kind.VALUE;
      parameters.add(new Parameter((int) size[0], kind, ""));
    }
  }

  @Override
  public void unload() {
    cuda.hipModuleUnload(handle);
  }

  private void requireIntrospection() {
    if (!describesKernels) {
      throw new UnavailableException(
          "Checking a kernel's arguments needs an NVIDIA driver for CUDA 12.4 or later.");
    }
  }

  private int get(int attribute, long function) {
    return cuda.cuFuncGetAttribute(attribute, function);
  }
}
