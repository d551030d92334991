package dev.rocmloader.emulator.internal.instructions;

import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.forms.Meaning;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.Arrays;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Loads and stores that convert an element, as HIP's textures of linear memory do. */
final class FormattedBuffers implements Instruction {
  private static final Pattern NAME =
      Pattern.compile(
          "(t)?buffer_(load|store)_(?:d16_(?:hi_)?)?format_(?:d16_(?:hi_)?)?(x|xy|xyz|xyzw)");

  /** What a descriptor's selectors say: a constant, or one of the components from x on. */
  private static final int ONE = 1;

  private static final int X = 4;
  private static final int IN_ORDER = 7 << 9 | 6 << 6 | 5 << 3 | X;

  private final Generation generation;
  private final BufferAddressing addressing;
  private final @Nullable BufferFormat given;
  private final boolean loads;
  private final int register;
  private final int count;
  private final int start;
  private final int bits;

  /** The meaning of a name, or null if it is no such access. */
  static @Nullable Meaning find(String name) {
    Matcher match = NAME.matcher(name);
    return match.matches() ? syntax -> new FormattedBuffers(syntax, match) : null;
  }

  private FormattedBuffers(Syntax syntax, Matcher name) {
    generation = syntax.generation();
    register = syntax.vector(0);
    addressing = new BufferAddressing(syntax, 1);
    given =
        name.group(1) == null
            ? null
            : BufferFormat.named(Objects.requireNonNullElse(syntax.take("format"), ""));
    loads = name.group(2).equals("load");
    count = name.group(3).length();
    bits = syntax.name().contains("d16") ? 16 : 32;
    start = syntax.name().contains("_hi") ? 16 : 0;
    Addressing.takeCachePolicy(syntax);
  }

  @Override
  public void execute(Wave wave) {
    int flags = addressing.flags(wave);
    BufferFormat format = given != null ? given : BufferFormat.inDescriptor(flags, generation);
    int selectors = given != null ? IN_ORDER : flags;
    long lanes =
        BufferAddressing.lanesWith(
            addressing.locate(wave, wave.exec()), format.bytes(), wave.exec());
    long[] addresses = wave.temporaries.addresses;
    Arrays.setAll(
        addresses, lane -> lane < wave.size ? LaneBits.of(wave, Wave.FIRST_SPARE, lane, 0, 64) : 0);
    int[][] words = new int[4][wave.size];
    Type type =
        !format.isInteger()
            ? (bits == 16 ? Type.F16 : Type.F32)
            : Type.valueOf((format.isSigned() ? "I" : "U") + bits);
    if (loads) {
      wave.global.load(addresses, lanes, format.bytes(), words);
      LaneBits.writing(
              register,
              start,
              bits,
              count,
              (same, lane, i) ->
                  type.encode(component(format, words, lane, selectors >> (3 * i) & 7)))
          .execute(wave);
      return;
    }
    for (int i = 0; i < count; i++) {
      int component = (selectors >> (3 * i) & 7) - X;
      for (int lane = 0;
          component >= 0 && component < format.widths().size() && lane < wave.size;
          lane++) {
        long value = type.decode(LaneBits.of(wave, register, lane, start + i * bits, bits));
        int at = format.start(component);
        words[at / 32][lane] |= (int) format.encode(value, component) << at;
      }
    }
    wave.global.store(addresses, lanes, format.bytes(), words);
  }

  private static long component(BufferFormat format, int[][] words, int lane, int selector) {
    if (selector < X || selector - X >= format.widths().size()) {
      return selector != ONE ? 0 : format.isInteger() ? 1 : Type.value(1);
    }
    int at = format.start(selector - X);
    long mask = (1L << format.widths().get(selector - X)) - 1;
    return format.decode(words[at / 32][lane] >>> at & mask, selector - X);
  }
}
