package dev.rocmloader.target.internal.linking;

/** A name that an input shares with the others. */
public record LinkSymbol(String name, Use use, boolean function) {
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
    return new LinkSymbol(name, weak ? yielding : strong, function);
  }

  public boolean isDefined() {
    return use == Use.DEFINES || use == Use.DEFINES_WEAKLY;
  }
}
