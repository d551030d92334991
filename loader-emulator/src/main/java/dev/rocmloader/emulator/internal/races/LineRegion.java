package dev.rocmloader.emulator.internal.races;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** The histories of 64 neighbouring lines, each made when it is first touched. */
final class LineRegion {
  /** An address without so many bits is the number of its region. */
  static final int SHIFT = 14;

  private static final int LINES = (1 << SHIFT) / LineHistory.BYTES;

  final long number;
  private final AtomicReferenceArray<@Nullable LineHistory> lines =
      new AtomicReferenceArray<>(LINES);

  LineRegion(long number) {
    this.number = number;
  }

  @Nullable LineHistory get(long address) {
    return lines.get(indexOf(address));
  }

  /** Gives the history that the line has then, which another thread may have put. */
  LineHistory put(long address, LineHistory made) {
    return Objects.requireNonNullElse(lines.compareAndExchange(indexOf(address), null, made), made);
  }

  private static int indexOf(long address) {
    return ((int) address & ((1 << SHIFT) - 1)) / LineHistory.BYTES;
  }
}
