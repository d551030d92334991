package dev.rocmloader.emulator.internal.effects;

import dev.rocmloader.emulator.internal.decode.Syntax;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a wait leaves outstanding. The counters are those of gfx12, which older chips fold together.
 * Each field is {@link #ANY} if it does not wait for that kind.
 */
public record Waiting(int loads, int stores, int lds, int scalars) {
  public static final int ANY = 1 << 20;

  private static final Pattern FIELD = Pattern.compile("(vm|lgkm)cnt\\((\\d+)\\)");

  static @Nullable Waiting of(String text, Syntax syntax) {
    String name = syntax.name();
    if (name.equals("s_wait_idle")) {
      return new Waiting(0, 0, 0, 0);
    } else if (name.equals("s_waitcnt")) {
      int[] counts = {ANY, ANY};
      FIELD
          .matcher(text)
          .results()
          .forEach(
              field ->
                  counts[field.group(1).equals("vm") ? 0 : 1] = Integer.parseInt(field.group(2)));
      return new Waiting(
          counts[0], syntax.generation().isCdna() ? counts[0] : ANY, counts[1], counts[1]);
    } else if (!name.matches("s_waitcnt_(vm|vs|lgkm)cnt|s_wait_(load|store|ds|km)cnt.*")) {
      return null;
    }
    int count = (int) syntax.operand(syntax.operandCount() - 1).number();
    int upper = name.endsWith("cnt_dscnt") ? count >> 8 & 0x3f : count;
    return new Waiting(
        name.matches(".*_(vm|load)cnt.*") ? upper : ANY,
        name.matches(".*_(vs|store)cnt.*") ? upper : ANY,
        name.matches(".*_(lgkm|ds)cnt") ? count & 0x3f : ANY,
        name.matches(".*_(lgkm|km)cnt") ? count : ANY);
  }
}
