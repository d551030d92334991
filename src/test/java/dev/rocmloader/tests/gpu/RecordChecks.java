package dev.rocmloader.tests.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.rocmloader.hip.Aligned;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuGraph;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.HostData;
import dev.rocmloader.hip.Kernel;
import dev.rocmloader.hip.Launch;
import dev.rocmloader.hip.Length;
import dev.rocmloader.hip.ShortFloat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Records as structs, and other data that is converted on its way. */
class RecordChecks extends OnTypedKernels {
  private record Point(short id, double weight) {}

  @Aligned(16)
  record Quad(float x, float y, float z, float w) {}

  record Scene(
      boolean lit,
      @Length(2) Point[] points,
      @Length({2, 3}) byte[][] grid,
      Quad color,
      DeviceBuffer extra,
      byte tail) {}

  record Target(DeviceBuffer out) {}

  interface Kernels {
    void describe(GpuStream stream, Grid grid, Scene scene, Target target);

    void weigh(Grid grid, int n, DeviceBuffer points);

    void narrow(Grid grid, int n, DeviceBuffer x, DeviceBuffer halves);
  }

  private static final Point[] POINTS = {new Point((short) -3, 0), new Point((short) 0, 4.5)};

  private static Scene scene(Point[] points, DeviceBuffer extra) {
    byte[][] grid = {{0, 0, 0}, {0, 0, (byte) 200}};
    return new Scene(true, points, grid, new Quad(0, 0, 0, 6.5f), extra, (byte) 8);
  }

  @Test
  void aRecordArrivesAsItsStructByEveryWayToLaunch() {
    needsRealGpu();
    Scene scene = scene(POINTS, own(gpu.upload(new int[] {7})));
    Target target = new Target(own(gpu.allocate(56)));
    Kernel kernel = typed.kernel("describe");
    Kernels kernels = typed.bind(Kernels.class);
    List<Runnable> ways =
        List.of(
            () -> kernels.describe(stream, ONE_THREAD, scene, target),
            () -> kernel.launch(stream, ONE_THREAD, scene, target),
            () -> kernel.prepare(ONE_THREAD, scene, target).run(stream));
    for (Runnable way : ways) {
      for (boolean captured : new boolean[] {false, true}) {
        target.out.fill8(0, stream);
        if (captured) {
          own(stream.capture(way)).run(stream);
        } else {
          way.run();
        }
        assertThat(target.out.downloadDoubles(stream)).containsExactly(1, -3, 4.5, 200, 6.5, 7, 8);
      }
    }
  }

  @Test
  void theBuffersInARecordAreCheckedLikeAnyOther() {
    DeviceBuffer extra = gpu.upload(new int[] {7});
    Target target = new Target(own(gpu.allocate(56)));
    Launch launch = typed.kernel("describe").prepare(ONE_THREAD, scene(POINTS, extra), target);
    GpuGraph graph = own(stream.capture(() -> launch.run(stream)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launch.set(0, scene(new Point[1], null)))
        .withMessage("Scene.points must have 2 elements, but has 1.");
    extra.close();
    assertThatIllegalStateException().isThrownBy(launch::run).withMessageContaining("Argument 0");
    assertThatIllegalStateException().isThrownBy(() -> graph.run(stream));
    assertThatIllegalStateException()
        .isThrownBy(
            () ->
                typed
                    .bind(Kernels.class)
                    .describe(stream, ONE_THREAD, scene(POINTS, extra), target));
    launch.set(0, scene(POINTS, null)).run();
    needsRealGpu();
    assertThat(target.out.downloadDoubles()[5]).isEqualTo(-1);
  }

  @Test
  void aRecordOfAnotherSizeIsRefusedWithItsOffsets() {
    Target target = new Target(null);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> typed.kernel("describe").launch(ONE_THREAD, POINTS[0], target))
        .withMessageContainingAll("is Scene", "Point of 16 bytes (id at 0, weight at 8)");
  }

  record Triple(int a, int b, int c) {}

  @Test
  void arraysOfRecordsCrossTheChunksOfACopy() {
    // No power of two is a multiple of 12.
    for (int count : new int[] {50_000, 400_000}) {
      Triple[] sent =
          IntStream.range(0, count)
              .mapToObj(i -> new Triple(3 * i, 3 * i + 1, 3 * i + 2))
              .toArray(Triple[]::new);
      DeviceBuffer buffer = own(gpu.upload(sent));
      assertThat(buffer.downloadInts()).isEqualTo(IntStream.range(0, 3 * count).toArray());
      assertThat(buffer.downloadRecords(Triple.class)).isEqualTo(sent);
      Triple[] later = new Triple[count];
      buffer.downloadAsync(HostData.of(later), stream).join();
      assertThat(later).isEqualTo(sent);
    }
  }

  @Test
  void aKernelChangesAnArrayOfRecords() {
    needsRealGpu();
    DeviceBuffer points = own(gpu.upload(new Point[] {new Point((short) 2, 1.5), POINTS[1]}));
    typed.bind(Kernels.class).weigh(Grid.covering(2), 2, points);
    assertThat(points.downloadRecords(Point.class))
        .containsExactly(new Point((short) 3, 3), new Point((short) 1, 0));
  }

  @Test
  void whatMakesNoArrayIsRefused() {
    DeviceBuffer buffer = own(gpu.allocate(8));
    assertThatIllegalStateException()
        .isThrownBy(() -> buffer.downloadRecords(Triple.class))
        .withMessageContaining("12-byte elements");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> buffer.downloadRecords(Target.class))
        .withMessageContaining("Target.out");
    assertThatIllegalArgumentException().isThrownBy(() -> buffer.upload(new Target[1]));
    buffer.upload(new Target[] {new Target(buffer)});
    assertThat(buffer.downloadLongs()).containsExactly(buffer.address());
  }

  @Test
  void floatsAreRoundedToHalvesAsTheGpuDoesIt() {
    Random random = new Random(5);
    float[] values = new float[20_000];
    for (int i = 0; i < values.length; i++) {
      values[i] = Math.scalb(random.nextInt(1 << 14) - 8192f, random.nextInt(50) - 40);
    }
    DeviceBuffer ours = own(gpu.upload(HostData.of(values, ShortFloat.HALF)));
    float[] back = new float[values.length];
    ours.download(HostData.of(back, ShortFloat.HALF));
    assertThat(back).isEqualTo(ShortFloat.HALF.decode(ShortFloat.HALF.encode(values)));
    needsRealGpu();
    DeviceBuffer theirs = own(gpu.allocate(ours.size()));
    DeviceBuffer x = own(gpu.upload(values));
    typed.bind(Kernels.class).narrow(Grid.covering(values.length), values.length, x, theirs);
    assertThat(ours.downloadShorts()).isEqualTo(theirs.downloadShorts());
  }
}
