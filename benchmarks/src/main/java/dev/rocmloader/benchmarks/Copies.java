package dev.rocmloader.benchmarks;

import static dev.rocmloader.benchmarks.Work.COPY_BYTES;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.HostBuffer;
import java.util.Arrays;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

@State(Scope.Thread)
public class Copies {
  private final float[] array = new float[COPY_BYTES / Float.BYTES];
  private GpuStream stream;
  private DeviceBuffer device;
  private HostBuffer pinned;

  @Setup
  public void prepare() {
    Device gpu = Hip.device(0);
    Arrays.fill(array, 1);
    stream = gpu.newStream();
    device = gpu.upload(array);
    pinned = gpu.allocatePinned(COPY_BYTES);
    pinned.copyFrom(device);
  }

  @Benchmark
  public void uploadPinned() {
    device.copyFrom(pinned, stream);
    stream.synchronize();
  }

  @Benchmark
  public void downloadPinned() {
    pinned.copyFrom(device, stream);
    stream.synchronize();
  }

  @Benchmark
  public void uploadArray() {
    device.upload(array, stream);
  }

  @Benchmark
  public void downloadArray() {
    device.download(array, stream);
  }
}
