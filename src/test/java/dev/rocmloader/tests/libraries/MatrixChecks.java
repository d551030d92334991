package dev.rocmloader.tests.libraries;

import static dev.rocmloader.tests.libraries.MatrixBuiltin.bits;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.Kernel;
import dev.rocmloader.tests.libraries.MatrixBuiltin.Place;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** MFMA and WMMA through clang's builtins, as MLIR reaches them, against Java. */
class MatrixChecks {
  private static final String CDNA =
      """
      f32_32x32x1f32*2 f32_16x16x1f32*4 f32_4x4x1f32*16 f32_32x32x2f32 f32_16x16x4f32
      f32_32x32x4f16*2 f32_16x16x4f16*4 f32_4x4x4f16*16 f32_32x32x8f16 f32_16x16x16f16
      f32_32x32x4bf16_1k*2 f32_16x16x4bf16_1k*4 f32_4x4x4bf16_1k*16 f32_32x32x8bf16_1k
      f32_16x16x16bf16_1k i32_32x32x4i8*2 i32_16x16x4i8*4 i32_4x4x4i8*16 f64_16x16x4f64
      f64_4x4x4f64*4 f32_32x32x1f32*2/111 f32_16x16x1f32*4/232 f32_4x4x1f32*16/353
      f32_16x16x4f16*4/106
      """;
  private static final String LATER_CDNA =
      """
      i32_16x16x32_i8 i32_32x32x16_i8 f32_16x16x32_fp8_fp8 f32_16x16x32_bf8_fp8
      f32_32x32x16_fp8_bf8 f32_32x32x16_bf8_bf8
      """;
  private static final String RDNA =
      """
      f32_16x16x16_f16 f32_16x16x16_bf16 f16_16x16x16_f16 bf16_16x16x16_bf16 i32_16x16x16_iu8
      i32_16x16x16_iu4 i32_16x16x16_iu8/1 i32_16x16x16_iu4/1
      """;
  private static final Map<String, String> BUILTINS =
      Map.of(
          "gfx908",
          "f32_32x32x1f32*2 f32_16x16x4f16*4 f32_32x32x8f16 i32_16x16x16i8 f32_16x16x8bf16 f32_4x4x2bf16*16",
          "gfx90a",
          CDNA
              + "i32_32x32x8i8 i32_16x16x16i8 f32_32x32x2bf16*2 f32_16x16x2bf16*4"
              + " f32_4x4x2bf16*16 f32_32x32x4bf16 f32_16x16x8bf16",
          "gfx942",
          CDNA + LATER_CDNA + "f32_16x16x8_xf32 f32_32x32x4_xf32",
          "gfx950",
          LATER_CDNA
              + "f32_16x16x32_f16 f32_32x32x16_f16 f32_16x16x32_bf16 f32_32x32x16_bf16"
              + " i32_16x16x64_i8 i32_32x32x32_i8",
          "gfx1100",
          RDNA + "f16_16x16x16_f16/1 bf16_16x16x16_bf16/1",
          "gfx1201",
          RDNA
              + "i32_16x16x32_iu4 f32_16x16x16_fp8_fp8 f32_16x16x16_fp8_bf8"
              + " f32_16x16x16_bf8_fp8 f32_16x16x16_bf8_bf8");

  /** The bytes that a lane has for each matrix. */
  private static final int SLOT = 128;

  private static final String PRELUDE =
      """
      struct Fragment {
        const char *bytes;
        template <class T> __device__ operator T() const { return *(const T *)bytes; }
      };
      #define PRODUCT(name, call) \\
        extern "C" __global__ void name(const char *as, const char *bs, char *cs) { \\
          int at = 128 * threadIdx.x; \\
          Fragment a{as + at}, b{bs + at}, c{cs + at}; \\
          auto d = call; \\
          *(decltype(d) *)(cs + at) = d; \\
        }
      """;

  static Stream<Arguments> waves() {
    List<Arguments> all = new ArrayList<>();
    for (Device gpu : Hip.devices()) {
      if (!BUILTINS.containsKey(gpu.target().processor())) {
        continue;
      }
      for (int lanes = gpu.info().arch().waveSize(); lanes <= 64; lanes *= 2) {
        all.add(Arguments.of(gpu.target().processor(), lanes, gpu));
      }
    }
    return all.stream();
  }

  @ParameterizedTest(name = "{0} with {1} lanes")
  @MethodSource("waves")
  void eachBuiltinMultiplies(String chip, int lanes, Device gpu) {
    String family = chip.startsWith("gfx9") ? "mfma_" : "wmma_";
    List<MatrixBuiltin> builtins =
        Arrays.stream(BUILTINS.get(chip).split("\\s+", -1))
            .map(name -> MatrixBuiltin.parse(family + name))
            .toList();
    StringBuilder source = new StringBuilder(PRELUDE);
    for (int i = 0; i < builtins.size(); i++) {
      source.append("PRODUCT(k" + i + ", " + builtins.get(i).call(chip, lanes) + ")\n");
    }
    var compilation = Hiprtc.source(source.toString()).target(gpu.target());
    if (lanes == 64) {
      compilation = compilation.options("-mwavefrontsize64");
    }
    try (GpuModule module = gpu.load(compilation.compile())) {
      for (int i = 0; i < builtins.size(); i++) {
        new Product(builtins.get(i), chip, lanes).check(gpu, module.kernel("k" + i));
      }
    }
  }

  private record Product(MatrixBuiltin builtin, String chip, int lanes) {
    void check(Device gpu, Kernel kernel) {
      Random random = new Random(1);
      int[][] a = numbers(random);
      int[][] b = numbers(random);
      int[][] c = numbers(random);
      boolean unsigned = builtin.a().startsWith("iu") && builtin.options() == 1;
      int mask = unsigned ? (1 << bits(builtin.a())) - 1 : -1;
      int side = builtin.side();
      List<Place> places = new ArrayList<>();
      int[][] d = new int[lanes][SLOT];
      for (int at = 0; at < builtin.blocks() * side * side; at++) {
        int block = at / (side * side);
        int ofA = builtin.cbsz() == 0 ? block : (block & (-1 << builtin.cbsz())) + builtin.abid();
        Place to = builtin.ofResult(chip, lanes, block, at / side % side, at % side);
        places.add(to);
        d[to.lane()][to.item()] = c[to.lane()][to.item()];
        for (int k = 0; k < builtin.depth(); k++) {
          Place x = builtin.ofFactor(chip, lanes, ofA, at / side % side, k);
          Place y = builtin.ofFactor(chip, lanes, block, at % side, k);
          d[to.lane()][to.item()] +=
              (a[x.lane()][x.item()] & mask) * b[patterned(y.lane())][y.item()];
        }
      }
      for (int lane = 16; chip.startsWith("gfx11") && lane < lanes; lane++) {
        a[lane] = a[lane % 16];
        b[lane] = b[lane % 16];
      }
      try (DeviceBuffer as = gpu.upload(bytes(builtin.a(), a));
          DeviceBuffer bs = gpu.upload(bytes(builtin.b(), b));
          DeviceBuffer cs = gpu.upload(bytes(builtin.result(), c))) {
        kernel.launch(Grid.blocks(1).withBlock(lanes), as, bs, cs);
        Element type = element(builtin.result());
        double[] actual = type.values(cs.downloadBytes());
        assertThat(places.stream().map(at -> actual[at.lane() * SLOT / type.size + at.item()]))
            .as(builtin.toString())
            .isEqualTo(places.stream().map(at -> (double) d[at.lane()][at.item()]).toList());
      }
    }

    private int patterned(int lane) {
      int[][] groups = {{0, 1, 2, 3}, {0, 1, 0, 1}, {2, 3, 2, 3}, {1, 2, 3, 0}};
      int blgp = builtin.blgp();
      return 16 * (blgp < 4 ? groups[blgp][lane / 16] : blgp - 4) + lane % 16;
    }

    private int[][] numbers(Random random) {
      int[][] items = new int[lanes][];
      // On gfx11, floats of different signs do not add up exactly.
      int least = chip.startsWith("gfx11") && !builtin.result().equals("i32") ? 0 : -2;
      Arrays.setAll(items, lane -> random.ints(2 * SLOT, least, 3).toArray());
      return items;
    }

    private byte[] bytes(String type, int[][] items) {
      byte[] all = new byte[lanes * SLOT];
      for (int lane = 0; lane < lanes; lane++) {
        double[] values =
            Arrays.stream(items[lane], 0, 8 * SLOT / bits(type)).asDoubleStream().toArray();
        if (bits(type) == 4) {
          int[] nibbles = items[lane];
          values = new double[SLOT];
          Arrays.setAll(values, i -> (nibbles[2 * i] & 15) | nibbles[2 * i + 1] << 4);
        } else if (type.equals("fp8") || type.equals("bf8")) {
          values = Arrays.stream(values).map(each -> float8(type, (int) each)).toArray();
        }
        System.arraycopy(element(type).bytes(values), 0, all, lane * SLOT, SLOT);
      }
      return all;
    }

    /** The bits of a number from -2 to 2. */
    private int float8(String type, int number) {
      int fraction = type.equals("fp8") ? 3 : 2;
      int bias = (type.equals("fp8") ? 7 : 15) + (chip.equals("gfx942") ? 1 : 0);
      return number == 0 ? 0 : (number < 0 ? 0x80 : 0) | (bias + Math.abs(number) - 1) << fraction;
    }
  }

  private static Element element(String type) {
    return switch (type) {
      case "f16" -> Element.HALF;
      case "bf16" -> Element.BFLOAT;
      case "f32", "xf32" -> Element.FLOAT;
      case "f64" -> Element.DOUBLE;
      case "i32" -> Element.INT;
      default -> Element.BYTE;
    };
  }
}
