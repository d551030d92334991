package dev.rocmloader.tests.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rocmloader.hip.Aligned;
import dev.rocmloader.hip.Compilation;
import dev.rocmloader.hip.CompileException;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuBuffer;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.HostData;
import dev.rocmloader.hip.Kernel;
import dev.rocmloader.hip.Launch;
import dev.rocmloader.hip.Length;
import dev.rocmloader.hip.ShortFloat;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.tests.harness.RealRocm;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.Function;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Java's values against the types that the code carries. The code comes as saved bytes. */
class TypeChecks extends OnGpu {
  private static final String SOURCE =
      """
      #include <rocm_loader.h>
      struct Size { int width, height; };
      struct Window { Size size; float sigma; const double *weights; };
      struct alignas(16) Point { float x, y, z; };
      typedef float real;
      extern "C" {
      __global__ void numbers(real a, double b, long long c, int d, double *out) { *out = a + b + c + d; }
      __global__ void window(Window w, double *out) { *out = w.size.width * 10 + w.size.height + w.sigma * *w.weights; }
      __global__ void points(Point *p) {}
      __global__ void views(const float4 *a, void *b, char *c, unsigned *d, rocm_loader::half *e, int **f) {}
      __global__ void memref(int n, float *base, float *data, long long offset, long long size, long long stride, double *out) {
        *out = n + data[offset + (size - 1) * stride];
      }
      }
      namespace blas {
      __global__ void scale(float *x) {}
      __global__ void scale(double *x) {}
      __global__ void twice(double *x) { *x *= 2; }
      }
      """;

  record Size(int width, int height) {}

  record Turned(int height, int width) {}

  record Window(Size size, float sigma, GpuBuffer weights) {}

  record TurnedWindow(Turned size, float sigma, GpuBuffer weights) {}

  record WholeWindow(Size size, int sigma, GpuBuffer weights) {}

  record Point(float x, float y, float z) {}

  @Aligned(16)
  record PaddedPoint(float x, float y, float z) {}

  record MemRef(
      GpuBuffer base,
      GpuBuffer data,
      long offset,
      @Length(1) long[] sizes,
      @Length(1) long[] strides) {}

  record NarrowRef(GpuBuffer base, GpuBuffer data, int offset, int size, int stride) {}

  interface Kernels {
    void numbers(Grid grid, int a, float b, char c, byte d, GpuBuffer out);

    void memref(Grid grid, int n, MemRef array, GpuBuffer out);
  }

  private static byte[] saved;

  private GpuModule types;
  private DeviceBuffer out;

  @BeforeEach
  void load() {
    if (saved == null) {
      saved = Hiprtc.compile(SOURCE, gpu.target()).bytes();
    }
    types = own(gpu.load(saved));
    out = own(gpu.upload(new double[] {21}));
  }

  private void launch(String kernel, Object... arguments) {
    types.kernel(kernel).launch(ONE_THREAD, arguments);
  }

  private void gave(double expected) {
    if (!simulated) {
      assertThat(out.downloadDoubles()).containsExactly(expected);
    }
  }

  private static void refused(ThrowingCallable call, String... words) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContainingAll(words);
  }

  @Test
  void numbersWidenAsInAMethodCall() {
    launch("numbers", 2L, 0.5f, -3, 'a', out);
    gave(96.5);
    types.bind(Kernels.class).numbers(ONE_THREAD, -2, 0.25f, '\uffff', (byte) -1, out);
    gave(65_532.25);
    Launch prepared = types.kernel("numbers").prepare(ONE_THREAD, 0, 0, 0, (short) -1, out);
    prepared.setInt(0, 3).setFloat(1, 0.5f).setInt(2, -10).run();
    gave(-7.5);
  }

  @Test
  void numbersNeverNarrow() {
    refused(
        () -> launch("numbers", 2.0, 0, 0, 0, out),
        "Argument 0 (a) of numbers is real",
        "a double");
    refused(() -> launch("numbers", 0, 0, 1.0, 0, out), "(c)", "Pass a long");
    refused(() -> launch("numbers", 0, 0, 0, 1f, out), "(d)", "a float");
    refused(() -> launch("numbers", 0, 0, 0, 1L, out), "(d)", "a long");
    refused(() -> launch("numbers", 0, 0, 0, true, out), "(d)", "a boolean");
    refused(() -> launch("numbers", 0, 0, out, 0, out), "(c)", "a buffer");
    refused(() -> launch("numbers", 0, 0, 0, 0, 0L), "(out)", "Device.wrap");
  }

  @Test
  void aRecordMatchesItsStructAtAnyDepth() {
    DeviceBuffer weights = own(gpu.upload(new double[] {4}));
    launch("window", new Window(new Size(4, 3), 0.5f, weights), out);
    gave(45);
    refused(
        () -> launch("window", new TurnedWindow(new Turned(3, 4), 0, weights), out),
        "is at byte",
        "TurnedWindow");
    refused(
        () -> launch("window", new WholeWindow(new Size(4, 3), 0, weights), out),
        "float sigma",
        "int sigma");
    DeviceBuffer floats = own(gpu.upload(new float[2]));
    refused(
        () -> launch("window", new Window(new Size(4, 3), 0, floats), out),
        "const double*",
        "buffer of float");
  }

  @Test
  void aPreparedLaunchNoticesThatItsBufferHasAnotherType() {
    DeviceBuffer numbers = own(gpu.upload(new double[] {2}));
    Launch direct = types.kernel("blas::twice").prepare(ONE_THREAD, numbers);
    Launch inRecord =
        types.kernel("window").prepare(ONE_THREAD, new Window(new Size(3, 4), 2, numbers), out);
    numbers.upload(new float[] {1, 2});
    for (Launch prepared : List.of(direct, inRecord, direct)) {
      refused(prepared::run, "Argument 0", "double*", "buffer of float");
    }
    numbers.upload(new double[] {2});
    direct.run();
    inRecord.run();
    gave(42);
  }

  @Test
  void aBufferAndItsSlicesFitOnlyPointersToTheirElements() {
    DeviceBuffer floats = own(gpu.upload(new float[4]));
    for (GpuBuffer each : List.of(floats, floats.slice(8, 8), floats.unordered())) {
      refused(() -> launch("blas::twice", each), "double*", "buffer of float", "untyped()");
      launch("blas::twice", each.untyped());
      gpu.synchronize();
    }
    Launch prepared = types.kernel("blas::twice").prepare(ONE_THREAD, out);
    refused(() -> prepared.set(0, floats), "buffer of float");
    prepared.run();
    gave(42);
    refused(
        () -> launch("points", own(gpu.upload(new Point[] {new Point(1, 2, 3)}))),
        "16 bytes",
        "has 12");
    launch("points", own(gpu.upload(new PaddedPoint[] {new PaddedPoint(1, 2, 3)})));
    launch("points", floats);
  }

  @Test
  void ordinaryViewsAreAccepted() {
    DeviceBuffer floats = own(gpu.upload(new float[4]));
    DeviceBuffer ints = own(gpu.upload(new int[1]));
    DeviceBuffer longs = own(gpu.upload(new long[1]));
    launch("views", floats, floats, floats, ints, own(gpu.upload(new short[1])), longs);
    DeviceBuffer bytes = own(gpu.upload(new byte[16]));
    DeviceBuffer halves = own(gpu.upload(HostData.of(new float[1], ShortFloat.HALF)));
    launch("views", bytes, null, null, own(gpu.allocate(4)), halves, bytes);
    refused(
        () -> launch("views", ints, null, null, null, null, null),
        "Argument 0 (a)",
        "buffer of int");
  }

  @Test
  void aBufferFollowsWhatIsCopiedIntoIt() {
    DeviceBuffer buffer = own(gpu.upload(new float[4]));
    buffer.upload(new double[2]);
    launch("blas::twice", buffer);
    refused(() -> launch("points", buffer), "buffer of double");
    buffer.copyFrom(own(gpu.upload(new float[1])));
    launch("blas::twice", buffer);
    launch("points", buffer);
  }

  @Test
  void aRecordStandsForConsecutiveParameters() {
    DeviceBuffer data = own(gpu.upload(new float[] {1, 2, 3, 4, 5, 6}));
    MemRef array = new MemRef(data, data, 1, new long[] {3}, new long[] {2});
    launch("memref", 10, array, out);
    gave(16);
    types.bind(Kernels.class).memref(ONE_THREAD, 20, array, out);
    gave(26);
    Launch prepared = types.kernel("memref").prepare(ONE_THREAD, 30, array, null);
    prepared.set(2, out).set(1, new MemRef(data, data, 0, new long[] {2}, new long[] {1})).run();
    gave(32);
    launch("memref", 40, data, data, 0, 1, 1, out);
    gave(41);
    refused(() -> launch("memref", 0, new NarrowRef(data, data, 0, 1, 1), out), "int offset");
    refused(
        () -> launch("memref", 0, new MemRef(out, out, 0, new long[1], new long[1]), out),
        "buffer of double");
    refused(() -> launch("memref", array, out), "takes 7 arguments");
  }

  @Test
  void aBigEndianByteBufferIsRefusedEverywhere() {
    ByteBuffer big = ByteBuffer.allocateDirect(24);
    for (ThrowingCallable use :
        List.<ThrowingCallable>of(
            () -> launch("window", big, out), () -> HostData.of(big), () -> gpu.register(big))) {
      refused(use, "big-endian", "order(ByteOrder.LITTLE_ENDIAN)");
    }
    assertThat(HostData.of(big.order(ByteOrder.LITTLE_ENDIAN)).size()).isEqualTo(24);
  }

  @Test
  void kernelsGoByTheirNamesInTheSource() {
    refused(() -> types.kernel("blas::scale"), "blas::scale(float*)", "blas::scale(double*)");
    refused(() -> launch("blas::scale(float *)", out), "is float*");
    refused(() -> types.kernel("twice"), "blas::twice(double*)");
    try (GpuBinary binary = GpuBinary.of(saved)) {
      assertThat(binary.images().get(0).signatures().values())
          .contains("window(Window w, double* out)", "blas::twice(double* x)");
    }
  }

  @Test
  void aLinkKeepsTheTypesAndComparesThoseOfItsInputs() {
    assumeTrue(!RealRocm.isKnown() || RealRocm.current() != RealRocm.DEBIAN_5_2, "needs a linker");
    String kernel =
        "struct Size { int width, height; }; extern __device__ float gain;\n__global__ void k(Size s, float *out) { *out = gain * s.width; }";
    Function<String, Compilation> link =
        other ->
            Hiprtc.source(kernel).input("gain.hip", other.getBytes(UTF_8)).target(gpu.target());
    Kernel linked =
        own(gpu.load(link.apply("__device__ float gain = 2;").compile().bytes())).kernel("k");
    refused(() -> linked.launch(ONE_THREAD, new Turned(1, 2), null), "Argument 0 (s)", "Turned");
    assertThatThrownBy(link.apply("__device__ int gain = 2;")::compile)
        .isInstanceOf(CompileException.class)
        .hasMessageContainingAll("source.hip declares", "gain.hip defines");
  }
}
