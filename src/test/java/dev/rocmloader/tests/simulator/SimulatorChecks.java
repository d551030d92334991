package dev.rocmloader.tests.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.ffi.Cell;
import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.Kernel;
import dev.rocmloader.hip.Launch;
import dev.rocmloader.hsa.Agent;
import dev.rocmloader.hsa.Hsa;
import dev.rocmloader.hsa.HsaBuffer;
import dev.rocmloader.hsa.HsaSignal;
import dev.rocmloader.simulator.Dispatch;
import dev.rocmloader.simulator.Extent;
import dev.rocmloader.simulator.Simulator;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs where HIP's only device is the second simulated GPU. */
class SimulatorChecks {
  private static final int DEVICE_TO_DEVICE = 3;
  private static final short KERNEL_DISPATCH = 2;

  private static final Device GPU = Hip.device(0);
  private static final GpuModule MODULE =
      GPU.load(
          Hiprtc.compile("extern \"C\" __global__ void mark(int n, double x) {}", GPU.target()));
  private static final Kernel MARK = MODULE.kernel("mark");

  @BeforeEach
  void clear() {
    Simulator.clear();
  }

  @AfterEach
  void nothingFaulted() {
    assertThat(Simulator.faultCount()).isZero();
  }

  /** Straight to HIP, so that it chooses among its own kernels with nothing in between. */
  private static void hip(String function, Object... arguments) {
    call(Role.RUNTIME, function, arguments);
  }

  private static void call(Role library, String function, Object... arguments) {
    NativeRuntime runtime = NativeRuntime.get();
    long address = runtime.library(library).symbol(function, false);
    assertThat((int) runtime.process().call(address, arguments)).as(function).isZero();
  }

  @Test
  void aDispatchHasItsGpuGeometryAndArguments() {
    MARK.launch(Grid.blocks(5, 4, 3).withBlock(8, 2, 4).withLds(512), 7, 0.5);
    assertThat(Simulator.dispatches()).hasSize(1);
    Dispatch dispatch = Simulator.dispatches().get(0);
    assertThat(dispatch.gpu()).isEqualTo(1);
    assertThat(dispatch.kernel()).isEqualTo("mark");
    assertThat(dispatch.grid()).isEqualTo(new Extent(5, 4, 3));
    assertThat(dispatch.block()).isEqualTo(new Extent(8, 2, 4));
    assertThat(dispatch.lds()).isEqualTo(512);
    assertThat(dispatch.arguments().getInt(0)).isEqualTo(7);
    assertThat(dispatch.arguments().getDouble(8)).isEqualTo(0.5);
    assertThat(dispatch.arguments().isReadOnly()).isTrue();
    assertThat(List.of(Simulator.dispatchCount(0), Simulator.dispatchCount(1)))
        .containsExactly(0L, 1L);
  }

  @Test
  void everyDispatchIsCountedAndTheLatestAreKeptInOrder() {
    Launch launch = MARK.prepare(Grid.blocks(1).withBlock(1), 0, 0.0);
    for (int i = 0; i < 25_000; i++) {
      launch.setInt(0, i).run();
    }
    assertThat(Simulator.dispatchCount()).isEqualTo(25_000);
    assertThat(Simulator.dispatches().stream().mapToInt(d -> d.arguments().getInt(0)).toArray())
        .isEqualTo(IntStream.range(15_000, 25_000).toArray());
  }

  /** HSA carves small allocations out of one block of the driver's. */
  @Test
  void aCopyThatLeavesItsAllocationIsAFault() throws Exception {
    Agent gpu = Hsa.gpus().get(0);
    try (HsaBuffer from = gpu.allocate(4096);
        HsaBuffer to = gpu.allocate(8192)) {
      for (long bytes : new long[] {4096, 4160}) {
        try (HsaSignal done = Hsa.newSignal(1)) {
          // HSA does not check the range of such a copy.
          call(
              Role.HSA,
              "hsa_amd_memory_async_copy",
              to.address(),
              gpu.handle(),
              from.address(),
              gpu.handle(),
              bytes,
              0,
              0L,
              done.handle());
          done.await(Duration.ofMinutes(1));
        }
        assertThat(Simulator.faultCount()).isEqualTo(bytes > from.size() ? 1 : 0);
      }
    }
    Simulator.clear();
  }

  @Test
  void aPausedGpuHoldsItsWorkUntilResumed() {
    try (GpuStream stream = GPU.newStream()) {
      MARK.launch(stream, Grid.blocks(1).withBlock(1), 1, 0.0);
      Simulator.pause();
      CompletableFuture<Void> done;
      try {
        MARK.launch(stream, Grid.blocks(1).withBlock(1), 2, 0.0);
        done = stream.whenDone();
        assertThat(Simulator.dispatchCount()).isEqualTo(1);
        assertThat(stream.isDone()).isFalse();
      } finally {
        Simulator.resume();
      }
      done.join();
      assertThat(Simulator.dispatchCount()).isEqualTo(2);
    }
  }

  @Test
  void hipsOwnFillsAndCopiesMoveBytesAndAreNotListed() {
    Random random = new Random(1);
    int half = 1 << 17;
    byte[] expected = new byte[2 * half];
    random.nextBytes(expected);
    ByteBuffer words = ByteBuffer.wrap(expected).order(ByteOrder.LITTLE_ENDIAN);
    byte[] actual = new byte[expected.length];
    try (DeviceBuffer buffer = GPU.upload(expected)) {
      for (int round = 0; round < 180; round++) {
        int alignment = new int[] {1, 4, 16}[random.nextInt(3)];
        int to = random.nextInt(half / 2) & -alignment;
        int from = half + (random.nextInt(half / 2) & -alignment);
        // HIP 5.2 runs wild on a fill that ends before its first 8-byte boundary.
        int size = (32 + random.nextInt(random.nextBoolean() ? 100 : half / 4)) & -alignment;
        int width = (16 + random.nextInt(200)) & -alignment;
        int value = random.nextInt();
        long base = buffer.address();
        switch (round % 6) {
          case 0 -> {
            hip("hipMemset", base + to, value & 0xff, size);
            Arrays.fill(expected, to, to + size, (byte) value);
          }
          case 1 -> {
            hip("hipMemsetD16", base + (to & -2), value & 0xffff, size / 2);
            IntStream.range(0, size / 2)
                .forEach(i -> words.putShort((to & -2) + 2 * i, (short) value));
          }
          case 2 -> {
            hip("hipMemsetD32", base + (to & -4), value, size / 4);
            IntStream.range(0, size / 4).forEach(i -> words.putInt((to & -4) + 4 * i, value));
          }
          case 3 -> {
            hip("hipMemcpy", base + to, base + from, size, DEVICE_TO_DEVICE);
            System.arraycopy(expected, from, expected, to, size);
          }
          case 4 -> {
            hip("hipMemcpy2D", base + to, 256, base + from, 512, width, 9, DEVICE_TO_DEVICE);
            for (int row = 0; row < 9; row++) {
              System.arraycopy(expected, from + row * 512, expected, to + row * 256, width);
            }
          }
          default -> {
            hip("hipMemset2D", base + (to & -16), 256, value & 0xff, width, 9);
            for (int row = 0, at = to & -16; row < 9; row++, at += 256) {
              Arrays.fill(expected, at, at + width, (byte) value);
            }
          }
        }
        hip("hipDeviceSynchronize");
        buffer.download(actual);
        assertThat(Arrays.mismatch(actual, expected)).as("round %d", round).isEqualTo(-1);
      }
    }
    assertThat(Simulator.dispatches()).isEmpty();
  }

  @Test
  void aPacketThatNamesNoKernelIsCountedAsAFault() {
    long agent = Hsa.agents().get(1).handle();
    Cell created = new Cell();
    call(Role.HSA, "hsa_queue_create", agent, 64, 0, 0, 0, -1, -1, created);
    long queue = created.asLong();
    long ring = LocalProcess.get().view(queue, 16).getLong(8); // hsa_queue_t.base_address
    LocalProcess.get().view(ring, 64).putLong(32, 0x1000).putShort(0, KERNEL_DISPATCH);
    call(Role.HSA, "hsa_queue_add_write_index_screlease", queue, 1);
    assertThat(Simulator.faultCount()).isEqualTo(1);
    assertThat(Simulator.dispatches()).isEmpty();
    call(Role.HSA, "hsa_queue_destroy", queue);
    Simulator.clear();
  }
}
