package dev.rocmloader.target.internal.linking;

import dev.rocmloader.target.internal.types.MangledName;
import dev.rocmloader.target.internal.types.SourceType;
import dev.rocmloader.target.internal.types.TypeComparison;
import java.util.List;

/**
 * A name that an input shares with the others.
 *
 * @param types a variable's, or a function's result and parameters; none if they are not known
 */
public record LinkSymbol(String name, Use use, boolean function, List<SourceType> types) {
  /** What the input does with the name. */
  public enum Use {
    DEFINES,
    /** Another definition may take its place. */
    DEFINES_WEAKLY,
    NEEDS,
    /** It may stay undefined. */
    NEEDS_WEAKLY
  }

  public static LinkSymbol of(String name, boolean defined, boolean weak, boolean function) {
    Use strong = defined ? Use.DEFINES : Use.NEEDS;
    Use yielding = defined ? Use.DEFINES_WEAKLY : Use.NEEDS_WEAKLY;
    return new LinkSymbol(name, weak ? yielding : strong, function, List.of());
  }

  public LinkSymbol with(List<SourceType> known) {
    return new LinkSymbol(name, use, function, known);
  }

  /** Whether two inputs may mean the same by it. */
  public boolean agreesWith(LinkSymbol other) {
    if (types.isEmpty() || other.types.isEmpty()) {
      return true;
    } else if (function != other.function) {
      return false;
    } else if (function) {
      return TypeComparison.agreeInOrder(types.subList(0, 1), other.types.subList(0, 1))
          && TypeComparison.agreeInOrder(parameters(), other.parameters());
    }
    // An array may be declared without its length.
    SourceType one = types.get(0);
    SourceType two = other.types.get(0);
    if (one.size != 0 && two.size != 0) {
      return TypeComparison.difference(one, two) == null;
    }
    return Math.min(one.at(0).size, two.at(0).size) <= 1
        || TypeComparison.agreeInOrder(List.of(one.at(0)), List.of(two.at(0)));
  }

  /** As C would write it. */
  public String declaration() {
    String typed = types.get(0) + " " + MangledName.nameOrSymbol(name);
    return function ? typed + parameters().toString().replaceFirst("^\\[(.*)]$", "($1)") : typed;
  }

  private List<SourceType> parameters() {
    return types.subList(1, types.size());
  }

  public boolean isDefined() {
    return use == Use.DEFINES || use == Use.DEFINES_WEAKLY;
  }
}
