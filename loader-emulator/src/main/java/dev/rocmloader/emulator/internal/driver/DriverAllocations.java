package dev.rocmloader.emulator.internal.driver;

import dev.rocmloader.core.internal.ffi.CStrings;
import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.ffi.Scratch;
import dev.rocmloader.emulator.internal.memory.Allocations;
import dev.rocmloader.emulator.internal.memory.Extent;
import dev.rocmloader.emulator.internal.memory.Window;
import dev.rocmloader.emulator.internal.memory.WrittenBytes;
import org.jspecify.annotations.Nullable;

/** The simulated driver's memory, as it was when a kernel was enqueued. */
final class DriverAllocations implements Allocations {
  /** A buffer holds under 2 GiB. Windows overlap, so that no access falls between two. */
  private static final long WINDOW = 1 << 30;

  private static final int OVERLAP = 4096;

  /** Linux maps nothing below this. */
  private static final long NULL_RANGE = 64 << 10;

  // The fields that bounds.c fills.
  private static final int START = 0;
  private static final int SIZE = 1;
  private static final int VIEW = 2;
  private static final int READ_ONLY = 3;
  private static final int FINE_GRAINED = 4;
  private static final int WRITTEN_BITS = 5;
  private static final int CLOSED = 2;
  private static final int MAPPED = 3;
  private static final int IS_CODE = 4;

  private final DriverApi driver;
  private final long tick;
  private final boolean exact;

  /** Unless {@code exact}, a kernel may touch all that the driver has mapped, as on a card. */
  DriverAllocations(DriverApi driver, long tick, boolean exact) {
    this.driver = driver;
    this.tick = tick;
    this.exact = exact;
  }

  @Override
  public @Nullable Window hold(long address) {
    long[] held = new long[WRITTEN_BITS + 1];
    long block;
    // A call with an array would take as long as a small kernel.
    try (Scratch fields = Scratch.of(Long.BYTES * (WRITTEN_BITS + 1L))) {
      block = driver.rocm_simulator_hold(address, tick, exact, fields.address());
      for (int i = 0; i < held.length; i++) {
        held[i] = fields.bytes().getLong(Long.BYTES * i);
      }
    }
    if (block == 0) {
      return null;
    }
    long skipped = (address - held[START]) & -WINDOW;
    int size = (int) Math.min(held[SIZE] - skipped, WINDOW + OVERLAP);
    return new Window(
        new Extent(held[START], held[SIZE], false),
        held[START] + skipped,
        LocalProcess.get().view(held[VIEW] + skipped, size),
        held[WRITTEN_BITS] == 0
            ? null
            : new WrittenBytes(
                LocalProcess.get()
                    .view(held[WRITTEN_BITS] + skipped / Byte.SIZE, (size + 63) / 64 * Long.BYTES)),
        held[READ_ONLY] == 0,
        held[FINE_GRAINED] != 0,
        () -> driver.rocm_simulator_release(block));
  }

  @Override
  public String describe(long address, int size) {
    long[] found = new long[IS_CODE + 1];
    byte[] name = new byte[256];
    driver.rocm_simulator_nearest(address, tick, found, name, name.length);
    String unmapped = Allocations.super.describe(address, size);
    if (Math.abs(address) < NULL_RANGE) {
      return unmapped + ", as through a null pointer";
    }
    if (found[START] == 0) {
      return unmapped;
    }
    long offset = address - found[START];
    return (found[MAPPED] == 0 ? unmapped + " and " : "")
        + (offset < 0
            ? "before the start of "
            : offset > found[SIZE] - size ? "past the end of " : "in ")
        + kind(found, CStrings.text(name))
        + " of "
        + found[SIZE]
        + (found[SIZE] == 1 ? " byte" : " bytes")
        + " at 0x"
        + Long.toHexString(found[START])
        + " (offset "
        + offset
        + ")";
  }

  private static String kind(long[] found, String name) {
    if (!name.isEmpty()) {
      return "the variable " + name;
    }
    return (found[CLOSED] != 0 ? "a closed " : "a ") + (found[IS_CODE] != 0 ? "module" : "buffer");
  }
}
