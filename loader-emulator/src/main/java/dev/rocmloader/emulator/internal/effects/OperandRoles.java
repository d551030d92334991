package dev.rocmloader.emulator.internal.effects;

import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.BitSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which registers each operand names, and which operands are results. */
final class OperandRoles {
  private static final Pattern REGISTERS =
      Pattern.compile("\\b([vas])(?:(\\d+)|\\[(\\d+):(\\d+)])");
  private static final Pattern NO_RESULT =
      Pattern.compile(
          ".*(_store_|prefetch|_lds_).*|ds_(write|gws).*|s_(cmp|bitcmp|set|cbranch|wait|sleep|ttrace|barrier|atc|dcache|cmpk).*|s_sendmsg");
  private static final Pattern LDS_RESULT =
      Pattern.compile("ds_(.*_rtn_|read|load|b?permute|swizzle|append|consume).*");
  private static final Pattern TWO_RESULTS =
      Pattern.compile("v_(.*_co_.*|(addc|subb|subbrev)_.*|div_scale_.*|mad_[iu]64_.*|.*swap.*)");
  private static final Pattern READS_RESULT =
      Pattern.compile(
          "v_((pk_)?f?mac_|dot\\w*(c|acc)_|smfmac|swmmac|.*swap).*|s_(addk|mulk|bitset|fmac).*");
  private static final Pattern NO_SELECTORS = Pattern.compile("v_pk_(mov_b32|.*_f32)");

  final Syntax syntax;
  final String name;
  final int results;

  /** For each operand, its first register and the one after its last. Both are 0 if it has none. */
  private final int[] firsts;

  private final int[] ends;

  OperandRoles(Syntax syntax) {
    this.syntax = syntax;
    name = syntax.name().replace("v_dual_", "v_");
    firsts = new int[syntax.operandCount()];
    ends = new int[firsts.length];
    for (int i = 0; i < firsts.length; i++) {
      Matcher match = REGISTERS.matcher(syntax.operandText(i));
      if (match.find()) {
        int base =
            switch (match.group(1)) {
              case "s" -> 0;
              case "v" -> RegisterSet.FIRST_VECTOR;
              default -> RegisterSet.FIRST_VECTOR + Wave.FIRST_ACCUMULATOR;
            };
        boolean single = match.group(2) != null;
        firsts[i] = base + Integer.parseInt(match.group(single ? 2 : 3));
        ends[i] =
            Math.min(base + Integer.parseInt(match.group(single ? 2 : 4)) + 1, RegisterSet.LIMIT);
      }
    }
    results = Math.min(countResults(), firsts.length);
    if (NO_SELECTORS.matcher(name).matches()) {
      dropUnselectedHalves();
    }
  }

  private int countResults() {
    if (name.contains("_atomic_")) {
      boolean hasResult = firsts.length > (name.startsWith("flat_") ? 2 : 3);
      boolean isFlat = name.startsWith("global_") || name.startsWith("flat_");
      boolean asksForResult =
          syntax.has("glc")
              || syntax.has("sc0")
              || String.valueOf(syntax.take("th")).contains("RETURN");
      boolean returns = isFlat ? hasResult : asksForResult;
      return returns ? 1 : 0;
    } else if (NO_RESULT.matcher(name).matches()
        || syntax.has("lds")
        || (name.startsWith("v_cmpx") && firsts.length == 2)) {
      return 0;
    } else if (name.startsWith("ds_")) {
      return LDS_RESULT.matcher(name).matches() ? 1 : 0;
    }
    return TWO_RESULTS.matcher(name).matches() ? 2 : 1;
  }

  /** A source names a pair even if both results take one half of it. */
  private void dropUnselectedHalves() {
    int low = syntax.bits("op_sel", 0);
    int high = name.equals("v_pk_mov_b32") ? low : syntax.bits("op_sel_hi", -1);
    for (int i = 1; i < firsts.length; i++) {
      if (ends[i] - firsts[i] == 2 && Wave.has(~(low ^ high), i - 1)) {
        firsts[i] += low >> (i - 1) & 1;
        ends[i] = firsts[i] + 1;
      }
    }
  }

  int count() {
    return firsts.length;
  }

  /** An operand's first register, or -1. */
  int first(int operand) {
    return size(operand) == 0 ? -1 : firsts[operand];
  }

  int size(int operand) {
    return operand >= 0 && operand < firsts.length ? ends[operand] - firsts[operand] : 0;
  }

  BitSet registers(int from, int to) {
    BitSet set = new BitSet();
    for (int i = from; i < Math.min(to, firsts.length); i++) {
      set.set(firsts[i], ends[i]);
    }
    return set;
  }

  BitSet reads() {
    boolean inPlace =
        name.contains("buffer_atomic")
            || name.startsWith("s_atomic")
            || READS_RESULT.matcher(name).matches();
    return registers(inPlace ? 0 : results, firsts.length);
  }

  BitSet writes() {
    BitSet set = registers(0, results);
    if (results > 0 && name.matches("(buffer|s)_.*cmpswap.*")) {
      set.clear(firsts[0] + size(0) / 2, ends[0]);
    }
    return set;
  }
}
