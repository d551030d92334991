package dev.rocmloader.emulator.internal.instructions;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.operands.SmallFloat;
import dev.rocmloader.emulator.internal.operands.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How an element of a formatted buffer is stored.
 *
 * @param widths the bits of each component, from x on
 */
record BufferFormat(List<Integer> widths, String kind) {
  /** In the order of gfx9's numbers. A name has its components from w down to x. */
  private static final List<String> SIZES =
      List.of(
          "8 16 8_8 32 16_16 10_11_11 11_11_10 10_10_10_2 2_10_10_10 8_8_8_8 32_32 16_16_16_16 32_32_32 32_32_32_32"
              .split(" ", -1));

  private static final List<String> KINDS =
      List.of("UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "", "FLOAT");
  private static final Pattern SIZE = Pattern.compile("_(\\d+(?:_\\d+)*)");

  /** Later chips number the combinations that they have in one row, from 1 on. */
  private static final List<BufferFormat> OF_GFX10 = numbered(false);

  private static final List<BufferFormat> OF_GFX11 = numbered(true);

  private static List<BufferFormat> numbered(boolean gfx11) {
    List<BufferFormat> all = new ArrayList<>();
    for (String size : SIZES) {
      String kinds = ".NORM|.SCALED|.INT|FLOAT";
      if (size.startsWith("32")) {
        kinds = ".INT|FLOAT";
      } else if (size.contains("11")) {
        kinds = gfx11 ? "FLOAT" : kinds;
      } else if (!size.startsWith("16")) {
        kinds = gfx11 && size.endsWith("_2") ? ".NORM|.INT" : ".NORM|.SCALED|.INT";
      }
      KINDS.stream()
          .filter(Pattern.compile(kinds).asMatchPredicate())
          .forEach(kind -> all.add(of(size, kind)));
    }
    return List.copyOf(all);
  }

  private static BufferFormat of(String size, String kind) {
    List<Integer> widths = new ArrayList<>();
    for (String width : size.split("_", -1)) {
      widths.add(0, Integer.valueOf(width));
    }
    return new BufferFormat(List.copyOf(widths), kind);
  }

  /** From the last word of a descriptor. */
  static BufferFormat inDescriptor(int flags, Generation generation) {
    int number =
        flags >> 12
            & (generation == Generation.RDNA3 || generation == Generation.RDNA4 ? 0x3f : 0x7f);
    List<BufferFormat> numbered = generation == Generation.RDNA2 ? OF_GFX10 : OF_GFX11;
    int index = (generation.isCdna() ? number >> 3 : number) - 1;
    if (index < 0 || index >= (generation.isCdna() ? SIZES : numbered).size()) {
      throw KernelFault.unknown("the buffer format " + number);
    }
    return generation.isCdna() ? of(SIZES.get(index), KINDS.get(number & 7)) : numbered.get(index);
  }

  /** From an instruction's text, which leaves out a size of 8 and the kind UNORM. */
  static BufferFormat named(String text) {
    if (!text.matches("|\\[BUF_[A-Z_0-9,]+]") || text.matches(".*(INVALID|RESERVED).*")) {
      throw KernelFault.unknown("the buffer format " + text);
    }
    Matcher size = SIZE.matcher(text);
    String kind =
        KINDS.stream().filter(each -> text.endsWith("_" + each + "]")).findAny().orElse("UNORM");
    return of(size.find() ? size.group(1) : "8", kind);
  }

  int bytes() {
    return start(widths.size()) / 8;
  }

  /** The first bit of a component. */
  int start(int component) {
    return widths.subList(0, component).stream().mapToInt(Integer::intValue).sum();
  }

  boolean isInteger() {
    return kind.endsWith("INT");
  }

  /** A component's bits as an integer, or as the value of a float. */
  long decode(long bits, int component) {
    int width = widths.get(component);
    if (kind.equals("FLOAT")) {
      // Those of 10 and 11 bits are halves with no sign and fewer digits.
      return width == 32
          ? Type.F32.decode(bits)
          : Type.F16.decode(width == 16 ? bits : bits << (15 - width));
    }
    long number = isSigned() ? bits << -width >> -width : bits;
    if (isInteger()) {
      return number;
    }
    return Type.value(
        kind.endsWith("NORM") ? Math.max((double) number / most(width), -1) : (double) number);
  }

  /** The reverse, which saturates. */
  long encode(long value, int component) {
    int width = widths.get(component);
    double real = Type.real(value);
    if (kind.equals("FLOAT")) {
      if (width >= 16) {
        return (width == 32 ? Type.F32 : Type.F16).encode(value);
      }
      return (SmallFloat.HALF.bits(Math.max(real, 0), SmallFloat.TOWARD_ZERO) & 0x7fff)
          >> (15 - width);
    }
    long most = most(width);
    long number =
        isInteger()
            ? value
            : (long) (kind.endsWith("NORM") ? Math.rint(Math.max(real, -1) * (double) most) : real);
    return Math.max(isSigned() ? ~most : 0, Math.min(number, most)) & ((1L << width) - 1);
  }

  boolean isSigned() {
    return kind.startsWith("S");
  }

  private long most(int width) {
    return (1L << (isSigned() ? width - 1 : width)) - 1;
  }
}
