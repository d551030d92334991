package dev.rocmloader.emulator.internal.instructions;

import static dev.rocmloader.emulator.internal.operands.Nans.settled;
import static dev.rocmloader.emulator.internal.operands.Type.F64;
import static dev.rocmloader.emulator.internal.operands.Type.I32;
import static dev.rocmloader.emulator.internal.operands.Type.real;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.decode.Operand;
import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.forms.Meaning;
import dev.rocmloader.emulator.internal.instructions.MatrixFactor.Order;
import dev.rocmloader.emulator.internal.operands.Scalar;
import dev.rocmloader.emulator.internal.operands.SmallFloat;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Mode;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** D = A x B + C, by MFMA on CDNA and WMMA on RDNA, and their sparse and scaled forms. */
final class MatrixProducts implements Instruction {
  private static final Pattern NAME =
      Pattern.compile(
          "v_(?:mfma|wmma|(?<sparse>smfmac|swmmac)|(?<scaled>mfma_scale))"
              + "_(?<result>f16|bf16|f32|f64|i32)_(?<side>\\d+)x\\d+x(?<depth>\\d+)_?"
              + "(?:(?<blocks>\\d+)b_)?(?<a>x?f32|f64|b?f16|iu?8|iu4|fp8|bf8|f8f6f4)"
              + "(?:_(?<b>fp8|bf8))?(?<doubled>_1k)?");

  /** How many elements of a line share a scale. */
  private static final int SCALED_TOGETHER = 32;

  /** A kernel has thousands of these instructions, of one or two shapes. */
  private static final Map<String, MatrixLayout> LAYOUTS = new ConcurrentHashMap<>();

  /** Which byte of an operand has a lane's exponent. */
  private record Scale(LaneBits operand, int shift) {}

  /** All that depends on the size of the wave. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Shape(MatrixLayout layout, MatrixFactor right, int[][] ofLeft, int[][] ofRight) {}

  private final Type type;
  private final int result;
  private final MatrixFactor left;
  private final Shape narrow;
  private final Shape wide;
  private final Operand addend;
  private final @Nullable Scalar constant;
  private final boolean negatesAddend;
  private final boolean absoluteAddend;
  private final boolean saturates;
  private final Summation summation;
  private final int productsInAStep;

  /** Null unless a {@link MatrixTile} may be able to do it. */
  private final MatrixTile.@Nullable Operands tile;

  private final List<Scale> scales = new ArrayList<>();

  /**
   * For a sparse A: the register that says where its elements are, and which of its sets counts.
   */
  private final int indices;

  private final int indexSet;

  /** For 16-bit results: how many share a register, and which half they take if it is one. */
  private final int perRegister;

  private final int half;

  /** The meaning of a name, or null if it is not that of a product. */
  static @Nullable Meaning find(String name) {
    Matcher match = NAME.matcher(name);
    return match.matches() ? syntax -> new MatrixProducts(syntax, match) : null;
  }

  private MatrixProducts(Syntax syntax, Matcher name) {
    Generation generation = syntax.generation();
    boolean sparse = name.group("sparse") != null;
    // In these, the modifiers that otherwise move lanes name the formats.
    boolean mixed = name.group("a").equals("f8f6f4");
    String a = mixed ? format(syntax.number("cbsz", 0)) : name.group("a");
    String b =
        mixed ? format(syntax.number("blgp", 0)) : Objects.requireNonNullElse(name.group("b"), a);
    type = Type.valueOf(name.group("result").toUpperCase(Locale.ROOT));
    result = syntax.vector(0);
    addend = syntax.operand(sparse ? 0 : 3);
    constant = addend.isVector() ? null : new Scalar(addend, type);
    saturates = type == I32 && syntax.flag("clamp");
    int selected = syntax.bits("op_sel", 0);
    int selectedHigh = syntax.bits("op_sel_hi", 0);
    perRegister = type.bits == 16 && generation == Generation.RDNA4 ? 2 : 1;
    half = type.bits == 16 && perRegister == 1 ? selected >> 2 & 1 : 0;
    for (int i = 0; name.group("scaled") != null && i < 2; i++) {
      int part = (selected >> i & 1) | (selectedHigh >> i & 1) << 1;
      scales.add(new Scale(new LaneBits(syntax.operand(4 + i), Type.U32), 8 * part));
    }
    // For integers, these say only which factors are signed. rocBLAS sets the addend's bit too.
    int low = syntax.bits(generation.isCdna() ? "neg" : "neg_lo", 0);
    int high = generation.isCdna() ? low & 3 : syntax.bits("neg_hi", 0);
    negatesAddend = type != I32 && Wave.has(low, 2);
    absoluteAddend = type != I32 && Wave.has(high, 2);

    MatrixLayout layout = layout(name, generation, 64);
    int side = layout.side();
    int shared = side << syntax.number("cbsz", 0);
    int block = syntax.number("abid", 0);
    indices = sparse ? syntax.vector(3) : -1;
    indexSet = shared == side ? block + syntax.number("index_key", 0) : 0;
    IntUnaryOperator broadcast =
        shared == side
            ? lane -> lane
            : lane -> ((lane & -shared) + side * block % shared + lane % side) % Wave.MOST_LANES;
    left = factor(syntax, 1, a, (low & 1) | (high & 1) << 1, broadcast, order(a, layout, false));
    MatrixFactor right =
        factor(
            syntax,
            2,
            b,
            (low >> 1 & 1) | (high & 2),
            pattern(syntax.number("blgp", 0)),
            order(b, layout, sparse));
    // Here A fills only half a wave of 64, and B all of it.
    boolean uneven = sparse && a.equals("iu4") && layout.depth() == 32;
    wide =
        shape(
            layout,
            uneven
                ? new MatrixFactor(
                    right.register(), right.coding(), 0, right.lanes(), Order.UPPER_LANES_BETWEEN)
                : right);
    narrow = generation.isCdna() ? wide : shape(layout(name, generation, 32), right);
    summation = sparse ? Summation.EXACT : summation(a, generation);
    productsInAStep = Math.min(layout.depth(), productsInAStep(name));
    boolean tiled =
        summation == Summation.RDNA3
            || (summation == Summation.CDNA3 && layout.blocks() == 1 && layout.depth() % 8 == 0);
    boolean plain = (low | high) == 0 && shared == side && syntax.number("blgp", 0) == 0;
    tile =
        tiled
                && plain
                && type == Type.F32
                && a.endsWith("f16")
                && (addend.isVector() || syntax.operandText(3).equals("0"))
            ? new MatrixTile.Operands(
                left.register(),
                right.register(),
                addend.isVector() ? addend.register() : -1,
                result,
                a.equals("bf16"))
            : null;
  }

  private Shape shape(MatrixLayout layout, MatrixFactor right) {
    return new Shape(layout, right, layout.places(left.order()), layout.places(right.order()));
  }

  private static String format(int number) {
    if (number >= TinyFloat.NAMES.size()) {
      throw KernelFault.unknown("the matrix format " + number);
    }
    return TinyFloat.NAMES.get(number);
  }

  private static int bitsOf(String type) {
    return type.equals("f8f6f4") ? 8 : Integer.parseInt(type.replaceAll("\\D", ""));
  }

  /** gfx950 splits an operand of eight registers. */
  private static Order order(String type, MatrixLayout layout, boolean sparse) {
    boolean eight = layout.inputs() * bitsOf(type) == 8 * Integer.SIZE;
    return eight && layout.blocks() == 1 && (sparse || bitsOf(type) == 8)
        ? Order.HALVES
        : Order.RUNS;
  }

  private static Summation summation(String factor, Generation generation) {
    if (factor.equals("f32") || factor.equals("f64")) {
      return Summation.FUSED;
    }
    boolean tiny = TinyFloat.NAMES.contains(factor);
    return factor.startsWith("i")
        ? Summation.EXACT
        : switch (generation) {
          case CDNA1 -> Summation.CDNA1;
          case CDNA2 -> Summation.CDNA2;
          case CDNA3 -> tiny ? Summation.CDNA3_TINY : Summation.CDNA3;
          case RDNA3 -> Summation.RDNA3;
          case RDNA4 -> Summation.RDNA4;
          default -> Summation.EXACT;
        };
  }

  private int productsInAStep(Matcher name) {
    return switch (summation) {
      case EXACT, FUSED -> Integer.MAX_VALUE;
      case CDNA1, CDNA2 -> isOldBfloat(name) ? 2 : 4;
      case CDNA3, CDNA3_TINY -> 128 / left.coding().bits();
      case RDNA3 -> 2;
      case RDNA4 -> 64 / left.coding().bits();
    };
  }

  private static boolean isOldBfloat(Matcher name) {
    return name.group("a").equals("bf16") && name.group("doubled") == null;
  }

  private static MatrixLayout layout(Matcher name, Generation generation, int lanes) {
    int side = Integer.parseInt(name.group("side"));
    int depth = Integer.parseInt(name.group("depth"));
    String type = name.group("a");
    return LAYOUTS.computeIfAbsent(
        name.group() + generation + lanes,
        unused -> {
          if (!generation.isCdna()) {
            return MatrixLayout.wmma(generation, lanes, depth, bitsOf(type));
          }
          int blocks = name.group("blocks") == null ? 1 : Integer.parseInt(name.group("blocks"));
          if (generation == Generation.CDNA1 || generation == Generation.CDNA2) {
            // Their names do not count the blocks, which fill the wave.
            blocks = lanes * (bitsOf(type) >= 32 ? 1 : isOldBfloat(name) ? 2 : 4) / (side * depth);
          }
          return MatrixLayout.mfma(side, depth, blocks, type.equals("f64"));
        });
  }

  /** Which lanes of B are used. */
  private static IntUnaryOperator pattern(int blgp) {
    return switch (blgp) {
      case 0 -> lane -> lane;
      case 1 -> lane -> lane % 32;
      case 2 -> lane -> lane % 32 + 32;
      case 3 -> lane -> (lane + 16) % 64;
      default -> lane -> lane % 16 + 16 * (blgp - 4);
    };
  }

  private static MatrixFactor factor(
      Syntax syntax, int index, String type, int negated, IntUnaryOperator lanes, Order order) {
    boolean integer = type.startsWith("i");
    String name = integer && (negated & 1) != 0 ? type.replace("u", "") : type;
    return new MatrixFactor(
        syntax.vector(index),
        Coding.ofFactor(name, syntax.generation()),
        integer ? 0 : negated,
        IntStream.range(0, Wave.MOST_LANES).map(lanes).toArray(),
        order);
  }

  @Override
  public void execute(Wave wave) {
    if (!multiplyAsTile(wave)) {
      multiply(wave);
    }
  }

  boolean multiplyAsTile(Wave wave) {
    return tile != null && MatrixTile.multiply(wave, tile, shapeOf(wave).layout, summation);
  }

  private Shape shapeOf(Wave wave) {
    return wave.size == Wave.MOST_LANES ? wide : narrow;
  }

  /** For any factors. */
  void multiply(Wave wave) {
    Shape shape = shapeOf(wave);
    MatrixLayout layout = shape.layout;
    boolean weighs = summation.compareTo(Summation.CDNA3) >= 0;
    Products.Lines a =
        indices < 0
            ? left.read(wave, shape.ofLeft, 0, weighs)
            : left.readSparse(wave, layout, indices, indexSet);
    Products.Lines b = shape.right.read(wave, shape.ofRight, 1, weighs);
    for (int i = 0; i < scales.size(); i++) {
      scale(wave, (i == 0 ? a : b).values(), scales.get(i), layout);
    }
    // The result may overlap the addend. All lanes take part, whichever are active.
    double[][] spare = wave.temporaries.sums();
    double[] sums = spare[spare.length - 1];
    Products products = new Products(a, b, layout);
    int items = products.length / wave.size;
    for (int item = 0; item < items; item++) {
      readAddends(wave, item, sums);
    }
    for (int k = 0; k < layout.depth(); k += productsInAStep) {
      summation.add(products, k, productsInAStep, sums, spare, type);
      if (type == Type.F16) {
        limitToHalves(sums, products.length, wave.mode);
      }
    }
    for (int item = 0; item < items; item++) {
      write(wave, item, sums);
    }
  }

  private static void limitToHalves(double[] sums, int length, int mode) {
    for (int at = 0; at < length; at++) {
      if (Math.abs(sums[at]) > 65_504) {
        sums[at] = SmallFloat.HALF.value(SmallFloat.half(sums[at], mode & Mode.SATURATES));
      }
    }
  }

  /** Each group of lanes has the scales for one part of the lines. */
  private static void scale(Wave wave, double[] values, Scale scale, MatrixLayout layout) {
    for (int lane = 0; lane < wave.size; lane++) {
      double factor = ScaledConversions.power(scale.operand.get(wave, lane, scale.shift, 8));
      int first = lane / layout.side() * SCALED_TOGETHER;
      for (int k = first; k < first + SCALED_TOGETHER; k++) {
        values[lane % layout.side() * layout.depth() + k] *= factor;
      }
    }
  }

  private int registerOf(int item) {
    return type == F64 ? 2 * item : item / perRegister;
  }

  private int shiftOf(int item) {
    return 16 * (half + item % perRegister);
  }

  private void readAddends(Wave wave, int item, double[] sums) {
    int first = item * wave.size;
    if (constant != null) {
      Arrays.fill(sums, first, first + wave.size, addendOf(constant.value(wave)));
      return;
    }
    int[] low = wave.read(addend.register() + registerOf(item));
    int[] high = type == F64 ? wave.read(addend.register() + registerOf(item) + 1) : low;
    int shift = shiftOf(item);
    if (type == Type.F32 && !absoluteAddend && !negatesAddend) {
      for (int lane = 0; lane < low.length; lane++) {
        sums[first + lane] = Float.intBitsToFloat(low[lane]);
      }
      return;
    }
    for (int lane = 0; lane < wave.size; lane++) {
      long raw = (long) high[lane] << 32 | Integer.toUnsignedLong(low[lane]);
      sums[first + lane] = addendOf(type.decode(raw >>> shift));
    }
  }

  private double addendOf(long value) {
    double sum = type == I32 ? (double) value : real(value);
    sum = absoluteAddend ? Math.abs(sum) : sum;
    return negatesAddend ? -sum : sum;
  }

  private void write(Wave wave, int item, double[] sums) {
    int first = item * wave.size;
    int shift = shiftOf(item);
    if (type == Type.F32) {
      int[] lanes = wave.vector(result + item);
      for (int lane = 0; lane < lanes.length; lane++) {
        lanes[lane] = (int) Type.F32.encode(settled(sums[first + lane]));
      }
      return;
    }
    int kept = type.bits == 16 ? ~(0xffff << shift) : 0;
    for (int word = 0; word < (type == F64 ? 2 : 1); word++) {
      int[] lanes = wave.vector(result + registerOf(item) + word);
      for (int lane = 0; lane < wave.size; lane++) {
        double sum = sums[first + lane];
        long bits = type != I32 ? type.encode(settled(sum)) : saturates ? (int) sum : (long) sum;
        lanes[lane] = (lanes[lane] & kept) | (int) (bits >> (32 * word)) << shift;
      }
    }
  }
}
