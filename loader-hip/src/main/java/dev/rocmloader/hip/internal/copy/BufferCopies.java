package dev.rocmloader.hip.internal.copy;

import dev.rocmloader.hip.internal.driver.Box;
import dev.rocmloader.hip.internal.driver.Boxes;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.events.Span;
import dev.rocmloader.hip.internal.memory.Access;
import dev.rocmloader.hip.internal.memory.Operands;
import dev.rocmloader.hip.internal.memory.Region;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongConsumer;

/** Fills, and plain copies between buffers. */
public final class BufferCopies {
  private BufferCopies() {}

  public static void copy(Region target, Region source, DeviceStream stream) {
    target.checkFits(source.size);
    checkStream(target, source, stream);
    long bytes = source.size;
    if (source.identity() == target.identity()
        && Math.abs(source.address - target.address) < bytes) {
      throw new IllegalArgumentException("The source and the target of a copy overlap.");
    }
    Span span = Span.copy(stream.device.ordinal(), "buffers", bytes);
    Box to = Boxes.flat(target.copyAddress, bytes);
    Box from = Boxes.flat(source.copyAddress, bytes);
    Operands.of(source, Access.READ)
        .add(target.slice(0, bytes), Access.OVERWRITE)
        .submit(stream, Routes.copy(target, to, source, from, stream));
    replacePointers(target, bytes, source.pointers(), stream);
    target.noteElements(source.elements(), bytes);
    span.end();
  }

  /** Enqueues a fill with a value that is 1, 2 or 4 bytes wide. */
  public static void fill(Region target, int width, int value, DeviceStream stream) {
    stream.checkSameDevice(target.device(), "buffer");
    if (((target.size | target.address) & (width - 1)) != 0) {
      throw new IllegalArgumentException(
          String.format(
              Locale.ROOT,
              "A fill of %d bits needs a size and an offset that are multiples of %d; got %s at an"
                  + " offset of %d modulo that.",
              8 * width,
              width,
              target,
              target.address % width));
    }
    LongConsumer relayed = Routes.fill(target, width, value, stream);
    if (relayed != null) {
      target.overwritten().submit(stream, relayed);
    } else {
      fillDirectly(target, width, value, stream);
    }
    replacePointers(target, target.size, Map.of(), stream);
  }

  /** Outside a capture, it allocates nothing. */
  private static void fillDirectly(Region target, int width, int value, DeviceStream stream) {
    Driver driver = stream.device.driver;
    long address = target.address;
    long count = target.size >> Integer.numberOfTrailingZeros(width);
    Operands operands = target.overwritten();
    operands.enter(stream);
    try {
      if (count > 0 && stream.capture() == null) {
        driver.fill(address, width, value, count, stream.handle());
      } else if (count > 0) {
        operands.record(stream, handle -> driver.fill(address, width, value, count, handle), null);
      } else {
        target.checkOpen();
      }
    } finally {
      stream.exit();
    }
  }

  /** A copy between devices may run on either. */
  static void checkStream(Region target, Region source, DeviceStream stream) {
    if (stream.device != source.device()) {
      stream.checkSameDevice(target.device(), "buffer");
    }
  }

  /** Notes what the first bytes of a buffer now point to. A graph has yet to overwrite the old. */
  static void replacePointers(
      Region target, long bytes, Map<Long, Region> now, DeviceStream stream) {
    if (target.mayHavePointers() && stream.capture() == null) {
      target.forgetPointers(0, bytes);
    }
    if (!now.isEmpty()) {
      now.forEach(target::notePointer);
    }
  }
}
