package dev.rocmloader.tests.gpu;

import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.GpuBuffer;
import dev.rocmloader.hip.internal.arch.Devices;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.launch.ArgumentBlock;
import dev.rocmloader.hip.internal.platform.Backends;
import dev.rocmloader.hsa.internal.launch.Geometry;
import dev.rocmloader.hsa.internal.launch.KernelFacts;
import dev.rocmloader.hsa.internal.launch.LoadedModule;
import java.lang.ref.Reference;

/** Calls the runtime on device 0 behind the engine's back, as rocBLAS would. */
final class OtherLibrary {
  static final Driver RUNTIME =
      Backends.of(NativeRuntime.get()).open(NativeRuntime.get(), Devices.list().get(0));

  private static final LoadedModule<KernelFacts> KERNELS = RUNTIME.load(OnGpu.code().bytes());
  private static final long APPEND = KERNELS.kernel("append").function();
  private static final long SPIN = KERNELS.kernel("spin_until").function();

  private OtherLibrary() {}

  static void append(long stream, GpuBuffer digits, int digit) {
    launch(APPEND, stream, digits, digit);
  }

  static void spinUntil(long stream, GpuBuffer flag) {
    launch(SPIN, stream, flag, 0);
  }

  private static void launch(long kernel, long stream, GpuBuffer buffer, int number) {
    ArgumentBlock block = ArgumentBlock.allocate(32);
    block.bytes().putLong(block.address() + 16).putLong(block.address() + 24);
    block.bytes().putLong(buffer.address()).putInt(number);
    RUNTIME.launch(kernel, new Geometry(1, 1, 1, 1, 1, 1, 0, false), stream, block.address());
    Reference.reachabilityFence(block);
  }
}
