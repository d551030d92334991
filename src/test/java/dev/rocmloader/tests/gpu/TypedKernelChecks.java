package dev.rocmloader.tests.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.rocmloader.core.Symbol;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuBuffer;
import dev.rocmloader.hip.GpuGraph;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Launch;
import java.lang.management.ManagementFactory;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Kernels as the methods of an interface. */
class TypedKernelChecks extends OnTypedKernels {
  record Pair(byte tag, double value) {}

  interface Basics {
    void saxpy(GpuStream stream, Grid grid, int n, float a, DeviceBuffer x, DeviceBuffer y);

    void saxpy(Grid grid, int n, float a, GpuBuffer x, GpuBuffer y);

    @Symbol("every_kind")
    void everyKind(
        Grid grid,
        byte c,
        Pair p,
        DeviceBuffer out,
        short s,
        boolean b,
        long l,
        double d,
        GpuBuffer absent);

    default void addTo(DeviceBuffer y, DeviceBuffer x) {
      saxpy(Grid.covering(x.size() / 4), (int) x.size() / 4, 1, x, y);
    }

    @Override
    String toString();
  }

  interface InCpp {
    void mangled(Grid grid, DeviceBuffer out, int value);

    @Symbol("store<double>")
    void store(Grid grid, DeviceBuffer out, double value);

    void scale(Grid grid, DeviceBuffer x, float by, int mode);
  }

  @Test
  void methodsLaunchTheirKernels() {
    Basics kernels = module.bind(Basics.class);
    DeviceBuffer x = own(gpu.upload(new float[] {1, 2, 3}));
    DeviceBuffer y = own(gpu.upload(new float[] {10, 20, 30}));
    DeviceBuffer out = own(gpu.allocate(64));
    kernels.saxpy(stream, Grid.covering(3), 3, 2, x, y);
    kernels.addTo(y, x);
    kernels.everyKind(
        ONE_THREAD, (byte) 1, new Pair((byte) 2, 3.5), out, (short) -4, true, 1L << 40, 7.5, null);
    if (simulated) {
      assertThat(dispatches("saxpy"))
          .extracting(dispatch -> dispatch.arguments().getFloat(4))
          .containsExactly(2f, 1f);
      assertThat(dispatches("every_kind").get(0).arguments().getDouble(16)).isEqualTo(3.5);
    } else {
      assertThat(y.downloadFloats()).containsExactly(13, 26, 39);
      assertThat(out.downloadDoubles()).containsExactly(1, 2, 3.5, -4, 1, 0x1p40, 7.5, 1);
    }
  }

  @Test
  void cppFunctionsAndTemplatesAreFoundByTheirNames() {
    InCpp kernels = typed.bind(InCpp.class);
    needsRealGpu();
    DeviceBuffer out = own(gpu.allocate(8));
    kernels.store(ONE_THREAD, out, 2);
    assertThat(out.downloadDoubles()).containsExactly(2);
    kernels.mangled(ONE_THREAD, out, 9);
    assertThat(out.downloadInts()).startsWith(9);
  }

  interface Absent {
    void absent(Grid grid);
  }

  interface Ambiguous {
    void overloaded(Grid grid, DeviceBuffer out);
  }

  interface NoGrid {
    void offset(DeviceBuffer x, float by);
  }

  interface TooFew {
    void offset(Grid grid, DeviceBuffer x);
  }

  interface TooWide {
    void offset(Grid grid, DeviceBuffer x, double by);
  }

  interface AnArray {
    void offset(Grid grid, float[] x, float by);
  }

  interface AnAddress {
    void offset(Grid grid, long x, float by);
  }

  interface IntForFloat {
    void offset(Grid grid, DeviceBuffer x, int by);
  }

  interface IntForTypedef {
    void scale(Grid grid, DeviceBuffer x, int by, int mode);
  }

  interface FloatForEnum {
    void scale(Grid grid, DeviceBuffer x, float by, float mode);
  }

  interface FloatForMangled {
    void mangled(Grid grid, DeviceBuffer out, float value);
  }

  interface LongForTemplate {
    @Symbol("store<double>")
    void store(Grid grid, DeviceBuffer out, long value);
  }

  @Test
  void aMethodThatDoesNotFitIsRefusedWhenItIsBound() {
    assertRefused(Absent.class, "Absent.absent", "no kernel \"absent\"");
    assertRefused(Ambiguous.class, "Several kernels", "@Symbol");
    assertRefused(NoGrid.class, "starts with a Grid");
    assertRefused(TooFew.class, "takes 2 arguments, but got 1");
    assertRefused(TooWide.class, "Argument 1", "is float, but got a double");
    assertRefused(AnArray.class, "Upload an array first");
    assertRefused(AnAddress.class, "Argument 0", "is float*, but got a long");
    assertRefused(String.class, "must be an interface");
  }

  @Test
  void theSourceTellsIntegersFromFloats() {
    assertRefused(FloatForEnum.class, "Argument 2", "but got a float");
    assertRefused(FloatForMangled.class, "is int, but got a float");
    DeviceBuffer x = own(gpu.upload(new float[] {1}));
    typed.bind(IntForFloat.class).offset(ONE_THREAD, x, 2);
    typed.bind(IntForTypedef.class).scale(ONE_THREAD, x, 2, 1);
    assertThat(x.downloadFloats()).containsExactly(simulated ? 1 : 7);
    DeviceBuffer out = own(gpu.allocate(8));
    typed.bind(LongForTemplate.class).store(ONE_THREAD, out, 5);
    assertThat(out.downloadDoubles()).containsExactly(simulated ? 0 : 5);
  }

  private void assertRefused(Class<?> kernels, String... message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> typed.bind(kernels))
        .withMessageContainingAll(message);
  }

  @Test
  void aRefusedCallLeavesTheStreamToOtherThreads() throws Exception {
    Basics kernels = module.bind(Basics.class);
    DeviceBuffer open = own(gpu.allocate(4));
    DeviceBuffer closed = gpu.allocate(4);
    closed.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> kernels.saxpy(stream, ONE_THREAD, 1, 1, open, closed))
        .withMessageContainingAll("Argument 3", "closed");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> kernels.saxpy(stream, ONE_THREAD.withBlock(4096), 1, 1, open, open));
    assertThatNullPointerException()
        .isThrownBy(() -> kernels.saxpy(stream, null, 1, 1, open, open));
    assertThatNullPointerException()
        .isThrownBy(() -> kernels.saxpy(null, ONE_THREAD, 1, 1, open, open));
    CompletableFuture.runAsync(stream::synchronize).get(1, TimeUnit.MINUTES);
    module.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> kernels.saxpy(stream, ONE_THREAD, 1, 1, open, open));
  }

  interface Digits {
    void append(GpuStream stream, Grid grid, DeviceBuffer digits, int digit);
  }

  @Test
  void callsAreCapturedWithTheirOwnArguments() {
    Digits kernels = module.bind(Digits.class);
    DeviceBuffer digits = own(gpu.upload(new long[1]));
    GpuGraph graph =
        own(
            stream.capture(
                () -> {
                  kernels.append(stream, ONE_THREAD, digits, 1);
                  kernels.append(stream, ONE_THREAD, digits, 2);
                }));
    kernels.append(stream, ONE_THREAD, digits, 3);
    graph.run(stream);
    assertThat(appended(digits)).isEqualTo(312);
  }

  @Test
  void aCallAllocatesNothing() {
    assumeFalse(gpu.info().emulated(), "The emulator is told of each launch's slices");
    Basics kernels = module.bind(Basics.class);
    DeviceBuffer out = own(gpu.allocate(64));
    DeviceBuffer y = own(gpu.allocate(64)); // A buffer that changes streams takes an event.
    Pair pair = new Pair((byte) 1, 2);
    Grid none = Grid.blocks(0); // The driver's own call is measured with prepared launches.
    DeviceBuffer x =
        own(gpu.allocate(64)); // It is only read, so its zeros are pending until a wait.
    Launch prepared = module.kernel("saxpy").prepare(none, 16, 2f, x, y);
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    long least = Long.MAX_VALUE;
    for (int round = 0; round < 5; round++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < 1000; i++) {
        kernels.saxpy(stream, none, 1000 + i, i, y, y);
        prepared.setFloat(1, i).run(stream);
        kernels.everyKind(none, (byte) 1, pair, out, (short) 2, true, 1000L + i, i, out);
      }
      least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
    }
    assertThat(least).as("bytes for 3,000 calls").isLessThan(1000);
  }
}
