package dev.rocmloader.tests.isolation;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import java.util.concurrent.Callable;

/** An {@link Application} that uses all that could keep its class loader alive. */
public final class GpuApplication implements Callable<String> {
  private static final String SOURCE = "extern \"C\" __global__ void k(int *p) { *p = 1; }";

  @Override
  public String call() {
    Device gpu = Hip.device(0);
    try (GpuModule module = gpu.load(Hiprtc.compile(SOURCE, gpu.target()));
        DeviceBuffer buffer = gpu.upload(new int[4]);
        GpuStream stream = gpu.newStream()) {
      module.kernel("k").launch(stream, Grid.covering(1), buffer);
      stream.addCallback(() -> {});
      stream.whenDone().join();
      buffer.download(new int[4]);
    }
    return new Application().call() + ", " + Hip.devices().size() + " devices";
  }
}
