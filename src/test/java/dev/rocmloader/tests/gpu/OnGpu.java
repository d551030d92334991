package dev.rocmloader.tests.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rocmloader.core.Platform;
import dev.rocmloader.core.Rocm;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.CompiledCode;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.GpuBuffer;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.HostBuffer;
import dev.rocmloader.hip.internal.amd.runtime.HipApi;
import dev.rocmloader.simulator.Dispatch;
import dev.rocmloader.simulator.Simulator;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * The base of the checks that run on any GPU. On a real or emulated one they check results; on one
 * that is only simulated, dispatches.
 */
abstract class OnGpu {
  static final Grid ONE_THREAD = Grid.blocks(1).withBlock(1);

  private static CompiledCode code;

  final Device gpu = Hip.device(0);
  final boolean simulated = gpu.info().simulated() && !gpu.info().emulated();
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  GpuStream stream;
  GpuModule module;

  /** kernels.hip, as one bundle for all the devices. */
  static synchronized CompiledCode code() {
    if (code == null) {
      try (InputStream in = OnGpu.class.getResourceAsStream("/gpu/kernels.hip")) {
        var compilation = Hiprtc.source(new String(in.readAllBytes(), UTF_8)).name("kernels.hip");
        Hip.devices().forEach(device -> compilation.target(device.target()));
        code = compilation.nameExpression("store<int, 7>").compile();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return code;
  }

  @BeforeEach
  void open() {
    module = own(gpu.load(code()));
    stream = own(gpu.newStream());
    if (simulated) {
      Simulator.clear();
    }
  }

  @AfterEach
  void close() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
    if (gpu.info().simulated()) {
      assertThat(Simulator.faultCount()).as("GPU faults").isZero();
    }
    if (onAmd()) {
      HipApi hip = HipApi.BINDER.bind(NativeRuntime.get().library(Role.RUNTIME)).functions();
      assertThat(hip.hipGetLastError()).as("the error left for the next library").isZero();
    }
  }

  /** Closes it after the check. */
  <T extends AutoCloseable> T own(T resource) {
    opened.push(resource);
    return resource;
  }

  /** Keeps the stream busy until the returned action runs. */
  Runnable block(GpuStream busy) {
    HostBuffer flag = own(gpu.allocatePinned(4));
    ByteBuffer view = flag.asByteBuffer().putInt(0, 0);
    // The first launch of a kernel, and the first copy, may wait for the whole device.
    module.kernel("append").launch(busy, ONE_THREAD, own(gpu.upload(new long[1])), 0);
    busy.synchronize();
    if (simulated) {
      Simulator.clear();
      Simulator.pause();
    }
    module.kernel("spin_until").launch(busy, ONE_THREAD, flag);
    Runnable release = simulated ? Simulator::resume : () -> view.putInt(0, 1);
    own(release::run);
    return release;
  }

  /** A stream that works while ours is blocked. HIP puts any two on one hardware queue at times. */
  GpuStream streamBesideOurs() {
    GpuStream other = own(gpu.newStream());
    if (simulated || !onAmd()) {
      return other;
    }
    Runnable release = block(stream);
    for (int tries = 0; !runsNow(other); tries++) {
      assertThat(tries).as("streams that were behind the blocked one").isLessThan(32);
      other = own(gpu.newStream());
    }
    release.run();
    gpu.synchronize();
    return other;
  }

  private boolean runsNow(GpuStream other) {
    module.kernel("nothing").launch(other, ONE_THREAD);
    return assertDoesNotThrow(() -> other.await(Duration.ofSeconds(1)));
  }

  void append(GpuStream on, GpuBuffer digits, int digit) {
    module.kernel("append").launch(on, ONE_THREAD, digits, digit);
  }

  /** The digits that were appended, in the order that they ran. */
  long appended(GpuBuffer digits) {
    long[] number = new long[1];
    digits.download(number);
    if (simulated) {
      for (Dispatch each : dispatches("append")) {
        if (each.arguments().getLong(0) == digits.address()) {
          number[0] = number[0] * 10 + each.arguments().getInt(8);
        }
      }
    }
    return number[0];
  }

  List<Dispatch> dispatches(String kernel) {
    Hip.devices().forEach(Device::synchronize);
    return Simulator.dispatches().stream().filter(each -> each.kernel().equals(kernel)).toList();
  }

  Device anotherDevice() {
    assumeTrue(Hip.devices().size() > 1, "needs two devices");
    return Hip.device(1);
  }

  void needsRealGpu() {
    assumeFalse(simulated, "needs a GPU that runs code");
  }

  /** Whether the first simulated card was given an option. */
  static boolean cardHas(String option) {
    String machine =
        System.getProperty("rocm.loader.emulate", System.getProperty("rocm.loader.simulate", ""));
    return machine.split(",")[0].contains(":" + option);
  }

  static boolean onAmd() {
    return Rocm.runtime().platform() == Platform.AMD;
  }

  static byte[] randomBytes(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return bytes;
  }

  static byte[] bytesOf(GpuBuffer buffer) {
    byte[] bytes = new byte[(int) buffer.size()];
    buffer.download(bytes);
    return bytes;
  }
}
