package dev.rocmloader.emulator.internal.instructions;

import dev.rocmloader.emulator.internal.decode.Operand;
import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.forms.Meaning;
import dev.rocmloader.emulator.internal.operands.Nans;
import dev.rocmloader.emulator.internal.operands.SmallFloat;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Mode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * gfx950's conversions between tiny floats and wider ones, of 1, 2 or 32 numbers. The last source
 * is a float whose exponent multiplies the tiny ones.
 */
final class ScaledConversions {
  private static final Pattern NAME =
      Pattern.compile(
          "v_cvt_scalef32_(?<random>sr_)?(?<count>pk_|pk32_|2xpk16_)?(?<to>[a-z]+\\d+)_(?<from>[a-z]+\\d+)");

  private ScaledConversions() {}

  static @Nullable Meaning find(String name) {
    Matcher match = NAME.matcher(name);
    return match.matches() ? syntax -> translate(syntax, match) : null;
  }

  /** The power of two that the 8 bits of an exponent stand for. */
  static double power(long exponent) {
    return exponent == 0xff ? Double.NaN : Math.scalb(1.0, (int) exponent - 127);
  }

  private static Instruction translate(Syntax syntax, Matcher name) {
    int count = name.group("count") == null ? 1 : name.group("count").equals("pk_") ? 2 : 32;
    Coding from = Coding.named(name.group("from"), syntax.generation());
    String to = name.group("to");
    int last = syntax.operandCount() - 1;
    boolean random = name.group("random") != null;
    // With two sources, the elements come from each in turn.
    int sources = last - (random ? 2 : 1);
    Operand[] operands = {syntax.operand(1), syntax.operand(sources)};
    Type constants = from.bits() == 16 ? Type.in(name.group("from")).get(0) : Type.F32;
    LaneBits[] inputs = {
      new LaneBits(operands[0], constants), new LaneBits(operands[1], constants)
    };
    LaneBits seed = new LaneBits(syntax.operand(last - 1), Type.U32);
    LaneBits scale = new LaneBits(syntax.operand(last), Type.F32);
    // op_sel picks the part of a source by its low bits, and of the result by its high ones.
    syntax.take("op_sel");
    int selected = syntax.word() >> 11 & 15;
    int start = (selected & 3) * count * from.bits() / sources % 32;
    int size = Coding.named(to, syntax.generation()).bits();
    int place =
        count * size == 8 ? 8 * (selected >> 2) : count * size == 16 ? 16 * (selected >> 3) : 0;
    TinyFloat tiny = size <= 8 ? TinyFloat.named(to, syntax.generation()) : null;
    Type wide = tiny == null ? Type.in(to).get(0) : Type.F32;
    return LaneBits.writing(
        syntax.vector(0),
        place,
        size,
        count,
        (wave, lane, i) -> {
          Operand operand = operands[i % sources];
          double a =
              from.value(
                  inputs[i % sources].get(
                      wave, lane, start + i / sources * from.bits(), from.bits()));
          a = operand.absolute() ? Math.abs(a) : a;
          a = operand.negated() ? -a : a;
          double factor = power(scale.get(wave, lane, 23, 8));
          if (tiny == null) {
            return wide == Type.F16
                ? SmallFloat.half(a * factor, wave.mode & Mode.SATURATES)
                : wide.encode(Nans.settled(a * factor));
          }
          long bits = seed.get(wave, lane, 0, 32);
          for (int step = 0; random && step < i; step++) {
            bits = BitOperations.nextRandom(bits);
          }
          return random ? tiny.bits(a / factor, wave.mode, bits) : tiny.bits(a / factor, wave.mode);
        });
  }
}
