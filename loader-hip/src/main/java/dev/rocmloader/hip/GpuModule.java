package dev.rocmloader.hip;

import dev.rocmloader.core.NativeHandle;
import dev.rocmloader.hip.internal.launch.KernelMethod;
import dev.rocmloader.hip.internal.launch.LoadedCode;
import dev.rocmloader.hsa.internal.launch.KernelFacts;
import dev.rocmloader.hsa.internal.launch.OpenedCode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Code that is loaded on one device. */
public final class GpuModule implements AutoCloseable, NativeHandle {
  private final Device device;
  private final LoadedCode code;
  private final Map<String, Kernel> kernels = new HashMap<>();

  GpuModule(Device device, byte[] binary) {
    this(device, OpenedCode.of(device.target(), LoadedCode.loader(device.open()), binary));
  }

  GpuModule(Device device, OpenedCode<KernelFacts> opened) {
    this.device = device;
    code = new LoadedCode(device.memory(), opened, ApiHandles.INSTANCE);
  }

  /**
   * Returns the {@code hipModule_t} or {@code CUmodule}, which lasts until the close.
   *
   * @throws IllegalStateException for a library of several source files, as each has its own
   */
  @Override
  public long handle() {
    return code.handle();
  }

  /** Returns the device that the code is on. */
  public Device device() {
    return device;
  }

  /** Returns the symbols of the module's kernels. */
  public List<String> kernelNames() {
    return code.kernelNames();
  }

  /**
   * Finds a kernel by its symbol, by a name expression that it was compiled with, or by its name in
   * C++, such as {@code blas::scale}. To choose among several, add their template arguments or the
   * types of their parameters, as in {@code scale(float*, int)}.
   *
   * @throws IllegalArgumentException listing the kernels, if there is not just one of that name
   */
  public Kernel kernel(String name) {
    code.checkUsable();
    synchronized (kernels) {
      return kernels.computeIfAbsent(
          name, unused -> new Kernel(device, device.open().withRoom(() -> code.kernel(name))));
    }
  }

  /**
   * Implements an interface whose abstract methods each launch the kernel of the same name, or of
   * that in a {@link dev.rocmloader.core.Symbol}. Any thread may call them, and a call allocates
   * nothing.
   *
   * <p>A method returns {@code void}. It takes a {@link GpuStream}, unless it uses the default one;
   * then a {@link Grid}; then the kernel's arguments, of the types that {@link Kernel} lists. Each
   * is checked against the code now, and what a buffer holds at each call.
   *
   * <p>On the module path, the packages of the interface and its records must be open to {@code
   * dev.rocmloader.core}.
   *
   * @throws IllegalArgumentException naming a method that does not fit its kernel, and how
   */
  public <T> T bind(Class<T> kernels) {
    code.checkUsable();
    return KernelMethod.bind(
        kernels, name -> kernel(name).kernel, device.defaultStream().engine, ApiHandles.INSTANCE);
  }

  /**
   * Finds a {@code __device__} or {@code __constant__} variable. The buffer ends with the module;
   * closing it does nothing.
   *
   * @throws IllegalArgumentException if there is no such variable
   */
  public DeviceBuffer global(String name) {
    return new DeviceBuffer(device, device.open().withRoom(() -> code.variable(name)));
  }

  /** Unloads the code, after the launches so far. Closing again does nothing. */
  @Override
  public void close() {
    code.close();
  }
}
