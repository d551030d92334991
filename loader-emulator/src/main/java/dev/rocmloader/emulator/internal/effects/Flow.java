package dev.rocmloader.emulator.internal.effects;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An instruction's result that is one of its sources, or that plus an offset. Only the low word of
 * a pointer is followed. Each field is a register, or -1.
 *
 * @param subtracts whether the second source is taken from the first
 */
public record Flow(int to, int first, int second, boolean subtracts) {
  private static final Pattern MOVE =
      Pattern.compile("[sv]_mov_b(32|64)|v_accvgpr_.*|v_readfirstlane_b32");
  private static final Pattern SUM =
      Pattern.compile("s_(add|sub)(_co|_nc)?_[iu](32|64)|v_(add|sub)_(co_u32|nc_u64)");
  private static final Pattern WIDE_PRODUCT = Pattern.compile("v_mad(_co)?_[iu]64_[iu]32");

  static @Nullable Flow of(OperandRoles roles) {
    int to = roles.first(0);
    int at = roles.results;
    if (to < 0 || at == 0 || roles.syntax.hasModifiers()) {
      return null;
    } else if (isMove(roles)) {
      return new Flow(to, roles.first(at), -1, false);
    } else if (SUM.matcher(roles.name).matches()) {
      return new Flow(to, roles.first(at), roles.first(at + 1), roles.name.contains("_sub"));
    } else if (roles.name.equals("v_lshl_add_u64")) {
      return new Flow(
          to, roles.syntax.operandText(2).equals("0") ? roles.first(1) : -1, roles.first(3), false);
    }
    return isWideProduct(roles) ? new Flow(to, roles.first(at + 2), -1, false) : null;
  }

  static boolean isMove(OperandRoles roles) {
    return MOVE.matcher(roles.name).matches();
  }

  static boolean isWideProduct(OperandRoles roles) {
    return WIDE_PRODUCT.matcher(roles.name).matches();
  }
}
