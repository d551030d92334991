package dev.rocmloader.tests.libraries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Sparse and scaled matrix products against Java. The layouts are those of AMD's manuals and of its
 * matrix instruction calculator. A layout lists, for each 16 lanes, where their runs of k start.
 */
class ScaledAndSparseChecks {
  private static final int SLOT = 32;

  private final Random random = new Random(1);

  /** A lane's slots of A, B, and its indices or scales. */
  private final byte[] operands = new byte[3 * 64 * SLOT];

  @ParameterizedTest(name = "{2} on {0}")
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          gfx942; 64; smfmac_f32_16x16x32_f16(a, b, c, x, 0, 3); f16; 32; 24; 0,8,16,24; 0,8,16,24
          gfx942; 64; smfmac_i32_16x16x64_i8(a, b, c, x, 1, 1); i8; 64; 0; 0,16,32,48; 0,16,32,48
          gfx950; 64; smfmac_f32_16x16x64_f16(a, b, c, x, 0, 1); f16; 64; 16; 0,16,32,48; 0 32,8 40,16 48,24 56
          gfx950; 64; smfmac_i32_16x16x128_i8(a, b, c, x, 0, 0); i8; 128; 0; 0,32,64,96; 0 64,16 80,32 96,48 112
          gfx1201; 32; swmmac_f32_16x16x32_f16_w32(a, b, c, x); f16; 32; 0; 0 16,8 24; 0 16,8 24
          gfx1201; 64; swmmac_i32_16x16x32_iu8_w64(1, a, 1, b, c, x, 0); i8; 32; 0; 0,16,8,24; 0,16,8,24
          gfx1201; 64; swmmac_i32_16x16x32_iu4_w64(1, a, 1, b, c, x, 0); i4; 32; 0; 0,16; 0,16,8,24
          gfx1201; 32; swmmac_i32_16x16x64_iu4_w32(1, a, 1, b, c, x, 0); i4; 64; 0; 0,32; 0,32
          """)
  void aSparseProduct(
      String chip,
      int lanes,
      String call,
      String type,
      int depth,
      int firstIndex,
      String ofA,
      String ofB) {
    double[][] a = new double[16][depth];
    String[] groups = ofA.split(",");
    for (int lane = 0; lane < 16 * groups.length; lane++) {
      for (int item = 0; item < depth / groups.length / 2; item += 2) {
        int first = random.nextInt(3);
        int[] chosen = {first, random.nextInt(first + 1, 4)};
        for (int i = 0; i < 2; i++) {
          a[lane % 16][k(groups, lane, 2 * item, depth) + chosen[i]] =
              putNumber(0, lane, item + i, type);
          put(2, lane, firstIndex + 2 * (item + i), 2, chosen[i]);
        }
      }
    }
    check(chip, lanes, call, a, dense(1, type, depth, ofB));
  }

  @ParameterizedTest
  @CsvSource({"0,fp8,0,fp8", "4,fp4,1,bf8", "2,fp6,4,fp4", "1,bf8,3,bf6"})
  void aScaledProduct(int left, String leftType, int right, String rightType) {
    double[][][] factors = new double[2][][];
    for (int i = 0; i < 2; i++) {
      String type = i == 0 ? leftType : rightType;
      factors[i] =
          dense(i, type, 128, type.endsWith("8") ? "0 64,16 80,32 96,48 112" : "0,32,64,96");
      for (int lane = 0; lane < 64; lane++) {
        int exponent = random.nextInt(-2, 3);
        put(2, lane, 8 * (1 + i), 8, 127 + exponent);
        for (int k = lane / 16 * 32; k < lane / 16 * 32 + 32; k++) {
          factors[i][lane % 16][k] *= Math.pow(2, exponent);
        }
      }
    }
    String call =
        "mfma_scale_f32_16x16x128_f8f6f4(a, b, c, %s, %s, 1, x, 2, x)".formatted(left, right);
    check("gfx950", 64, call, factors[0], factors[1]);
  }

  private double[][] dense(int operand, String type, int depth, String layout) {
    double[][] lines = new double[16][depth];
    String[] groups = layout.split(",");
    for (int lane = 0; lane < 16 * groups.length; lane++) {
      for (int item = 0; item < depth / groups.length; item++) {
        lines[lane % 16][k(groups, lane, item, depth)] = putNumber(operand, lane, item, type);
      }
    }
    return lines;
  }

  private static int k(String[] groups, int lane, int item, int depth) {
    String[] starts = groups[lane / 16].split(" ");
    int run = depth / groups.length / starts.length;
    return Integer.parseInt(starts[item / run]) + item % run;
  }

  /** Stores -2, -1, 1 or 2. */
  private int putNumber(int operand, int lane, int item, String type) {
    int bits = MatrixBuiltin.bits(type);
    int size = random.nextInt(1, 3);
    int number = random.nextBoolean() ? size : -size;
    int fraction =
        switch (type) {
          case "f16" -> 10;
          case "fp8", "fp6" -> 3;
          case "fp4" -> 1;
          default -> 2;
        };
    int bias = (1 << (bits - fraction - 2)) - 1;
    int asFloat = (number < 0 ? 1 << (bits - 1) : 0) | (bias + size - 1) << fraction;
    put(operand, lane, item * bits, bits, type.startsWith("i") ? number : asFloat);
    return number;
  }

  private void put(int operand, int lane, int start, int bits, int value) {
    for (int i = 0; i < bits; i++) {
      operands[(operand * 64 + lane) * SLOT + (start + i) / 8] |=
          (byte) ((value >> i & 1) << ((start + i) % 8));
    }
  }

  private void check(String chip, int lanes, String call, double[][] a, double[][] b) {
    Device gpu =
        Hip.devices().stream()
            .filter(each -> each.target().processor().equals(chip))
            .findAny()
            .orElseThrow();
    String source =
        """
        struct Fragment {
          const char *bytes;
          template <class T> __device__ operator T() const { return *(const T *)bytes; }
        };
        extern "C" __global__ void product(const char *in, char *out) {
          int at = 32 * threadIdx.x;
          Fragment a{in + at}, b{in + 2048 + at}, x{in + 4096 + at}, c{out + at};
          auto d = __builtin_amdgcn_%s;
          *(decltype(d) *)(out + at) = d;
        }
        """
            .formatted(call);
    var compilation = Hiprtc.source(source).target(gpu.target());
    try (GpuModule module =
            gpu.load(
                (lanes == 64 ? compilation.options("-mwavefrontsize64") : compilation).compile());
        DeviceBuffer in = gpu.upload(operands);
        DeviceBuffer out = gpu.allocate(64 * SLOT)) {
      module.kernel("product").launch(Grid.blocks(1).withBlock(lanes), in, out);
      ByteBuffer sums = ByteBuffer.wrap(out.downloadBytes()).order(ByteOrder.LITTLE_ENDIAN);
      MatrixBuiltin shape = MatrixBuiltin.parse("mfma_f32_16x16x16f16");
      double[] actual = new double[256];
      double[] expected = new double[256];
      for (int at = 0; at < actual.length; at++) {
        MatrixBuiltin.Place place = shape.ofResult(chip, lanes, 0, at / 16, at % 16);
        int index = place.lane() * SLOT + 4 * place.item();
        actual[at] = call.contains("_i32_") ? sums.getInt(index) : sums.getFloat(index);
        for (int k = 0; k < a[0].length; k++) {
          expected[at] += a[at / 16][k] * b[at % 16][k];
        }
      }
      assertThat(actual).isEqualTo(expected);
    }
  }
}
