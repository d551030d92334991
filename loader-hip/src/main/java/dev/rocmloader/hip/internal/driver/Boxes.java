package dev.rocmloader.hip.internal.driver;

import java.util.function.BiConsumer;

/** Copies between two boxes of one shape, in the calls that a {@link Driver} has. */
public final class Boxes {
  private Boxes() {}

  /** One row. */
  public static Box flat(long start, long bytes) {
    return new Box(start, bytes, 1, 1, bytes, bytes);
  }

  public static void copy(Driver driver, Box to, Box from, long stream) {
    if (to.bytes() == 0) {
      return;
    } else if (to.isDense() && from.isDense()) {
      driver.copy(to.start(), from.start(), to.bytes(), stream);
    } else if (Math.max(to.rowPitch(), from.rowPitch()) > Integer.MAX_VALUE) {
      for (long row = 0; row < to.height() * to.depth(); row++) {
        driver.copy(to.row(row), from.row(row), to.width(), stream);
      }
    } else if (to.depth() > 1 && hasWholeRows(to) && hasWholeRows(from)) {
      driver.copyBox(to, from, stream);
    } else {
      for (long slice = 0; slice < to.depth(); slice++) {
        driver.copyBox(to.slice(slice), from.slice(slice), stream);
      }
    }
  }

  private static boolean hasWholeRows(Box box) {
    return box.slicePitch() % box.rowPitch() == 0;
  }

  /** Cuts a copy that is not empty into pieces of one slice and at most so many bytes. */
  public static void split(Box to, Box from, long most, BiConsumer<Box, Box> piece) {
    if (to.height() * to.depth() > 1 && to.isDense() && from.isDense()) {
      split(flat(to.start(), to.bytes()), flat(from.start(), to.bytes()), most, piece);
      return;
    }
    long width = Math.min(to.width(), most);
    long rows = most / width;
    for (long slice = 0; slice < to.depth(); slice++) {
      for (long y = 0; y < to.height(); y += rows) {
        for (long x = 0; x < to.width(); x += width) {
          piece.accept(
              part(to.slice(slice), x, y, width, rows), part(from.slice(slice), x, y, width, rows));
        }
      }
    }
  }

  private static Box part(Box slice, long x, long y, long width, long rows) {
    long height = Math.min(rows, slice.height() - y);
    return new Box(
        slice.row(y) + x,
        Math.min(width, slice.width() - x),
        height,
        1,
        slice.rowPitch(),
        slice.rowPitch() * height);
  }
}
