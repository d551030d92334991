package dev.rocmloader.tests.libraries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.Hip;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each generator of rocRAND, against the same one on the host. */
class GeneratorChecks {
  private static final int COUNT = 2000;

  /** The slow ones first compute a state for each of many thousand threads. */
  enum Generator {
    XORWOW(401, 32, false),
    MRG32K3A(402, 32, false),
    MTGP32(403, 32, false),
    PHILOX(404, 32, true),
    MRG31K3P(405, 32, false),
    LFSR113(406, 32, false),
    MT19937(407, 32, false),
    THREEFRY2X32(408, 32, false),
    THREEFRY2X64(409, 64, false),
    THREEFRY4X32(410, 32, false),
    THREEFRY4X64(411, 64, false),
    SOBOL32(501, 32, true),
    SCRAMBLED_SOBOL32(502, 32, false),
    SOBOL64(504, 64, false),
    SCRAMBLED_SOBOL64(505, 64, true);

    final int code;
    final int bits;
    final boolean quick;

    Generator(int code, int bits, boolean quick) {
      this.code = code;
      this.bits = bits;
      this.quick = quick;
    }
  }

  static Stream<Arguments> generators() {
    return Arrays.stream(Generator.values())
        .filter(generator -> generator.quick || Session.SWEEP)
        .flatMap(
            generator ->
                Hip.devices().stream()
                    // It takes ten minutes to start its 8,192 engines.
                    .limit(generator == Generator.MT19937 ? 1 : Long.MAX_VALUE)
                    .map(gpu -> Arguments.of(generator, gpu.target().processor(), gpu)));
  }

  @ParameterizedTest(name = "{0} on {1}")
  @MethodSource("generators")
  void itsKernelsAgreeWithItsHostCode(Generator generator, String chip, Device gpu) {
    try (Twins twins = new Twins(generator, gpu)) {
      twins.same(generator.bits == 64 ? "_long_long" : "", generator.bits / 8);
      twins.same("_uniform", Float.BYTES);
      twins.same("_uniform_double", Double.BYTES);
      // The device's sines and logarithms are not the host's, on a card either.
      twins.close("_normal", Element.FLOAT, 1e-5, 0f, 1f);
      twins.close("_normal_double", Element.DOUBLE, 1e-13, 0d, 1d);
      if (Session.SWEEP) {
        twins.same("_char", Byte.BYTES);
        twins.same("_short", Short.BYTES);
        twins.same("_uniform_half", Short.BYTES);
      }
    }
  }

  private static final class Twins implements AutoCloseable {
    private final Session rand;
    private final long host;
    private final long device;
    private final Generator generator;

    Twins(Generator generator, Device gpu) {
      this.generator = generator;
      rand = new Session("rocrand", gpu);
      host = rand.create("rocrand_create_generator_host_blocking", generator.code);
      device = rand.create("rocrand_create_generator", generator.code);
      rand.call("rocrand_set_stream", device, rand.stream);
    }

    void same(String kind, int size) {
      byte[] expected = onHost(kind, size);
      assertThat(expected).isNotEqualTo(new byte[expected.length]);
      assertThat(onDevice(kind, size)).as("rocrand_generate" + kind).isEqualTo(expected);
    }

    void close(String kind, Element type, double error, Object mean, Object deviation) {
      double[] expected = type.values(onHost(kind, type.size, mean, deviation));
      assertThat(Arrays.stream(expected).map(each -> each * each).average().orElseThrow())
          .isCloseTo(1, within(0.2));
      assertThat(comparable(type, type.values(onDevice(kind, type.size, mean, deviation))))
          .as("rocrand_generate" + kind)
          .containsExactly(comparable(type, expected), within(error));
    }

    /**
     * rocRAND's erfinv is the root of a difference that nearly cancels, so its squares are held.
     */
    private double[] comparable(Element type, double[] values) {
      boolean byErfinv =
          generator.code >= Generator.SOBOL32.code
              || (generator == Generator.THREEFRY2X32 && type == Element.DOUBLE);
      return Arrays.stream(values).map(each -> byErfinv ? each * Math.abs(each) : each).toArray();
    }

    private byte[] onHost(String kind, int size, Object... shape) {
      byte[] out = new byte[size * COUNT];
      generate(kind, host, out, shape);
      return out;
    }

    private byte[] onDevice(String kind, int size, Object... shape) {
      DeviceBuffer out = rand.upload(Element.BYTE, new double[size * COUNT]);
      generate(kind, device, out, shape);
      return out.downloadBytes(rand.stream);
    }

    private void generate(String kind, long generator, Object out, Object... shape) {
      Stream<Object> first = Stream.of(generator, out, (long) COUNT);
      rand.call("rocrand_generate" + kind, Stream.concat(first, Stream.of(shape)).toArray());
    }

    @Override
    public void close() {
      try (rand) {
        rand.call("rocrand_destroy_generator", host);
        rand.call("rocrand_destroy_generator", device);
      }
    }
  }
}
