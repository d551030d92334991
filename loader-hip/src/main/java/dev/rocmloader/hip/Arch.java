package dev.rocmloader.hip;

import dev.rocmloader.target.ArchInfo;
import dev.rocmloader.target.TargetId;

/** Resolves what a compiler's user writes after {@code --arch}. */
public final class Arch {
  private Arch() {}

  /**
   * Resolves {@code native}, {@code native:N} or a target id. A target id loads nothing.
   *
   * @throws IllegalArgumentException if the text is none of these; nothing has been loaded then
   * @throws dev.rocmloader.core.UnavailableException if there is no such device
   */
  public static ArchInfo resolve(String spec) {
    int ordinal = NativeSpec.ordinal(spec);
    return ordinal == NativeSpec.NOT_NATIVE
        ? ArchInfo.of(TargetId.parse(spec))
        : Hip.device(ordinal).info().arch();
  }

  /** Returns only the chip's name, such as {@code gfx942}. */
  public static String processor(String spec) {
    return resolve(spec).target().processor();
  }
}
