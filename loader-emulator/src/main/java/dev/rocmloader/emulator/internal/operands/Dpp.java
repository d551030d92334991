package dev.rocmloader.emulator.internal.operands;

import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The modifiers with which an instruction takes its first source from other lanes. */
public final class Dpp {
  private static final int NO_LANE = -1;
  private static final int ROW = 16;

  private static final List<String> NUMBERED =
      List.of(
          "row_shl",
          "row_shr",
          "row_ror",
          "row_share",
          "row_newbcast",
          "row_xmask",
          "row_bcast",
          "wave_shl",
          "wave_shr",
          "wave_rol",
          "wave_ror");

  private final int[] from = new int[Wave.MOST_LANES];
  private final long enabled;
  private final long sourcedWhenAllActive;
  private final boolean readsZero;
  private final boolean readsInactive;

  private Dpp(Syntax syntax, IntUnaryOperator pattern, boolean alwaysWrites) {
    int rows = syntax.number("row_mask", 0xf);
    int banks = syntax.number("bank_mask", 0xf);
    long lanes = 0;
    for (int lane = 0; lane < from.length; lane++) {
      from[lane] = pattern.applyAsInt(lane);
      lanes |= (long) (rows >> (lane / ROW) & banks >> (lane / 4 % 4) & 1) << lane;
    }
    enabled = lanes;
    // Older disassemblers print this bit as bound_ctrl:0.
    readsZero = syntax.flag("bound_ctrl") || alwaysWrites;
    readsInactive = syntax.number("fi", 0) != 0;
    sourcedWhenAllActive = sourced(-1);
  }

  /** Takes these modifiers, or gives null if there are none. */
  public static @Nullable Dpp take(Syntax syntax) {
    int[] eight = syntax.list("dpp8");
    if (eight.length > 0) {
      return new Dpp(syntax, lane -> (lane & ~7) | eight[lane & 7], true);
    }
    int[] four = syntax.list("quad_perm");
    if (four.length > 0) {
      return new Dpp(syntax, lane -> (lane & ~3) | four[lane & 3], false);
    }
    if (syntax.flag("row_mirror")) {
      return new Dpp(syntax, lane -> lane ^ 15, false);
    }
    if (syntax.flag("row_half_mirror")) {
      return new Dpp(syntax, lane -> lane ^ 7, false);
    }
    for (String name : NUMBERED) {
      int n = syntax.number(name, -1);
      if (n >= 0) {
        return new Dpp(syntax, lane -> source(name, n, lane), false);
      }
    }
    return null;
  }

  private static int source(String pattern, int n, int lane) {
    int row = lane & -ROW;
    int place = lane % ROW;
    return switch (pattern) {
      case "row_shl" -> place + n < ROW ? lane + n : NO_LANE;
      case "row_shr" -> place >= n ? lane - n : NO_LANE;
      case "row_ror" -> row | ((place - n) & (ROW - 1));
      case "row_share", "row_newbcast" -> row | n;
      case "row_xmask" -> lane ^ n;
      case "row_bcast" -> (lane & ~n) - 1;
      case "wave_shl" -> lane + 1 < Wave.MOST_LANES ? lane + 1 : NO_LANE;
      case "wave_shr" -> lane - 1;
      case "wave_rol" -> (lane + 1) % Wave.MOST_LANES;
      default -> (lane + Wave.MOST_LANES - 1) % Wave.MOST_LANES;
    };
  }

  /** The lanes that take part. One with nothing to read keeps its old value, or reads 0. */
  public long writtenLanes(Wave wave) {
    if (readsZero) {
      return enabled;
    }
    long exec = wave.exec();
    return enabled & (exec == wave.allLanes() ? sourcedWhenAllActive : sourced(exec));
  }

  private long sourced(long exec) {
    long lanes = 0;
    for (int lane = 0; lane < from.length; lane++) {
      lanes |= hasSource(lane, exec) ? 1L << lane : 0;
    }
    return lanes;
  }

  int[] permute(Wave wave, int[] before, int[] after) {
    long readable = readsInactive ? -1 : wave.exec();
    for (int lane = 0; lane < wave.size; lane++) {
      int source = from[lane];
      after[lane] = source == NO_LANE ? 0 : before[source] & -((int) (readable >>> source) & 1);
    }
    return after;
  }

  private boolean hasSource(int lane, long exec) {
    return from[lane] != NO_LANE && (readsInactive || Wave.has(exec, from[lane]));
  }
}
