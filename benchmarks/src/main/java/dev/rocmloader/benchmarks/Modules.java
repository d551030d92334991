package dev.rocmloader.benchmarks;

import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.internal.amd.runtime.HipApi;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.Image;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Prints the median ratio of the time of {@link Device#load} to that of a baseline. The two take
 * turns on one thread. It counts that thread's processor time, as on a shared machine the longer
 * call is also preempted more often.
 */
public final class Modules {
  private Modules() {}

  /**
   * Takes the number of kernels, and the baseline: "hip" for hipModuleLoadData alone, or
   * "unchecked" for all that a load does but check the code.
   */
  public static void main(String[] arguments) {
    int kernels = Work.sized(Integer.parseInt(arguments[0]), 1);
    boolean hipAlone = arguments[1].equals("hip");
    StringBuilder source = new StringBuilder();
    for (int i = 0; i < kernels; i++) {
      source.append(Work.SAXPY.replace("saxpy", "saxpy" + i));
    }
    Device gpu = Hip.device(0);
    byte[] code = Hiprtc.compile(source.toString(), gpu.target()).bytes();
    ByteBuffer image = ByteBuffer.allocateDirect(code.length).put(code);
    HipApi hip = HipApi.BINDER.bind(NativeRuntime.get().library(Role.RUNTIME)).functions();

    ThreadMXBean clock = ManagementFactory.getThreadMXBean();
    double[] ratios = new double[Work.sized(Math.max(50, 2000 / kernels), 1)];
    for (int i = -ratios.length; i < ratios.length; i++) { // The first half warms up.
      long start = clock.getCurrentThreadCpuTime();
      GpuModule module = gpu.load(code);
      double checked = clock.getCurrentThreadCpuTime() - start;
      module.close();
      start = clock.getCurrentThreadCpuTime();
      ByteBuffer given = hipAlone ? image : pickAndRead(gpu, code);
      long handle = hip.hipModuleLoadData(LocalProcess.get().addressOf(given));
      ratios[Math.max(i, 0)] = checked / (clock.getCurrentThreadCpuTime() - start);
      hip.hipModuleUnload(handle);
      Reference.reachabilityFence(given);
    }
    Arrays.sort(ratios);
    System.out.println(ratios[ratios.length / 2]);
  }

  /** A load must pick the image, and read its kernels' parameters, with or without the checks. */
  private static ByteBuffer pickAndRead(Device gpu, byte[] code) {
    try (GpuBinary binary = GpuBinary.of(code)) {
      Image image = binary.select(gpu.target());
      if (image.kernels().isEmpty()) {
        throw new AssertionError("The code has no kernels.");
      }
      byte[] bytes = image.bytes();
      return ByteBuffer.allocateDirect(bytes.length).put(bytes);
    }
  }
}
