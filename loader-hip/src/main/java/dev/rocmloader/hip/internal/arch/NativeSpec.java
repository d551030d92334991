package dev.rocmloader.hip.internal.arch;

/** Reads {@code native} and {@code native:N}. */
final class NativeSpec {
  /** What {@link #ordinal} gives for any other text, which may be a target id. */
  static final int NOT_NATIVE = -1;

  private static final String WORD = "native";

  private NativeSpec() {}

  /** The device number. Throws if the text starts like a native spec but is none. */
  static int ordinal(String spec) {
    String text = spec.strip();
    if (!text.regionMatches(true, 0, WORD, 0, WORD.length())) {
      return NOT_NATIVE;
    }
    if (text.length() == WORD.length()) {
      return 0;
    }
    if (text.charAt(WORD.length()) != ':' || text.length() == WORD.length() + 1) {
      throw wrong(spec, "");
    }
    long ordinal = 0;
    for (int i = WORD.length() + 1; i < text.length(); i++) {
      char digit = text.charAt(i);
      if (digit < '0' || digit > '9') {
        throw wrong(spec, "");
      }
      ordinal = ordinal * 10 + (digit - '0');
      if (ordinal > Integer.MAX_VALUE) {
        throw wrong(spec, " That number is too large.");
      }
    }
    return (int) ordinal;
  }

  /** Whether a native spec leaves the choice of the device to us. */
  static boolean hasNoNumber(String spec) {
    return spec.indexOf(':') < 0;
  }

  private static IllegalArgumentException wrong(String spec, String detail) {
    return new IllegalArgumentException(
        ("Invalid architecture \"%s\".%s Write native, or native:N with a decimal device number,"
                + " as in native:1.")
            .formatted(spec, detail));
  }
}
