package dev.rocmloader.benchmarks.emulator;

import dev.rocmloader.core.CheckStatus;
import dev.rocmloader.core.Rocm;
import dev.rocmloader.core.Symbol;
import dev.rocmloader.examples.stereo.Scene;
import dev.rocmloader.examples.stereo.StereoMatcher;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.Kernel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The emulator, through the public API. */
final class Emulated implements Machine {
  // rocBLAS's numbers for these.
  static final int HALVES = 150;
  static final int FLOATS = 151;
  private static final int AS_IS = 111;

  /** It keeps the sums in range. RDNA uses its matrix instructions only for a result of halves. */
  static final float SCALE_OF_HALVES = 0x1p-10f;

  @CheckStatus
  interface Blas {
    @Symbol("rocblas_create_handle")
    void create(long[] handle);

    @Symbol("rocblas_gemm_ex")
    void gemm(
        long handle,
        int opA,
        int opB,
        int m,
        int n,
        int k,
        float[] alpha,
        DeviceBuffer a,
        int aType,
        int lda,
        DeviceBuffer b,
        int bType,
        int ldb,
        float[] beta,
        DeviceBuffer c,
        int cType,
        int ldc,
        DeviceBuffer d,
        int dType,
        int ldd,
        int sumType,
        int algorithm,
        int solution,
        int flags);
  }

  final Device gpu = Hip.device(0);
  private final List<DeviceBuffer> buffers = new ArrayList<>();
  private final Path folder;
  private final GpuModule module;

  Emulated(Path folder) throws IOException {
    this.folder = folder;
    module = gpu.load(Hiprtc.compile(Machine.source("kernels.cl"), gpu.target()));
  }

  @Override
  public Job prepare(Launch launch) {
    Kernel kernel = module.kernel(launch.kernel());
    Grid grid =
        launch.axes() == 1
            ? Grid.blocks(launch.blocks()).withBlock(launch.block())
            : Grid.blocks(launch.blocks(), launch.blocks())
                .withBlock(launch.block(), launch.block());
    DeviceBuffer out = gpu.allocate((long) Float.BYTES * launch.results());
    Object[] arguments =
        Stream.concat(Stream.of(out), launch.arguments().stream())
            .map(each -> each instanceof float[] array ? kept(gpu.upload(array)) : each)
            .toArray();
    return job(
        out,
        () -> {
          for (int i = 0; i < launch.times(); i++) {
            kernel.launch(grid, arguments);
          }
        });
  }

  @Override
  public Job prepare(Scene scene) throws IOException {
    // The example compiles in each call, so one pixel goes first and fills the compile cache.
    Scene dot = Scene.of(1, 1);
    StereoMatcher.match(gpu, dot.left(), dot.right());
    return Job.ofBytes(
        () -> {
          try {
            return StereoMatcher.match(gpu, scene.left(), scene.right()).pixels();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  /** A release that cannot compile rocPRIM's headers finds the code in the folder. */
  Job sort(int[] keys, int tile) throws IOException {
    Path code = folder.resolve("sort-" + gpu.target().processor());
    if (!Files.exists(code)) {
      Files.write(code, Hiprtc.compile(Machine.source("sort.hip"), gpu.target()).bytes());
    }
    Kernel kernel = gpu.load(code).kernel("sort_tiles");
    DeviceBuffer in = gpu.upload(keys);
    DeviceBuffer out = gpu.allocate(in.size());
    return job(out, () -> kernel.launch(Grid.blocks(keys.length / tile).withBlock(256), out, in));
  }

  /** Multiplies square matrices of floats or halves, which are given column by column. */
  Job gemm(int n, DeviceBuffer a, DeviceBuffer b, int type) {
    Blas blas = Rocm.runtime().open("rocblas").bind(Blas.class);
    long[] handle = new long[1];
    blas.create(handle);
    DeviceBuffer c = gpu.allocate(type == HALVES ? 2L * n * n : 4L * n * n);
    float[] scale = {type == HALVES ? SCALE_OF_HALVES : 1};
    float[] zero = {0};
    return job(
        c,
        () ->
            blas.gemm(
                handle[0], AS_IS, AS_IS, n, n, n, scale, a, type, n, b, type, n, zero, c, type, n,
                c, type, n, FLOATS, 0, 0, 0));
  }

  private DeviceBuffer kept(DeviceBuffer buffer) {
    buffers.add(buffer);
    return buffer;
  }

  private Job job(DeviceBuffer out, Runnable launches) {
    kept(out);
    return new Job(
        () -> {
          launches.run();
          gpu.synchronize();
        },
        () -> {
          out.fill32(0, gpu.defaultStream());
          launches.run();
          return out.downloadInts();
        });
  }
}
