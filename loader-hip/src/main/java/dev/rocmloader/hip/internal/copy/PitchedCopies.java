package dev.rocmloader.hip.internal.copy;

import dev.rocmloader.hip.internal.driver.Box;
import dev.rocmloader.hip.internal.events.Span;
import dev.rocmloader.hip.internal.memory.Access;
import dev.rocmloader.hip.internal.memory.Chunk;
import dev.rocmloader.hip.internal.memory.DeviceMemory;
import dev.rocmloader.hip.internal.memory.JavaMemory;
import dev.rocmloader.hip.internal.memory.Operands;
import dev.rocmloader.hip.internal.memory.Region;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import java.util.HashMap;
import java.util.Map;

/** Copies of rows. Java memory crosses the bus without gaps, and the device spreads it out. */
public final class PitchedCopies {
  private PitchedCopies() {}

  public static Box dense(long width, long height, long depth) {
    return place(new Box(0, width, height, depth, 0, 0), 0, width);
  }

  public static Box place(Box box, long offset, long rowPitch) {
    return place(box, offset, rowPitch, rowPitch * box.height());
  }

  public static Box place(Box box, long offset, long rowPitch, long slicePitch) {
    Box placed = new Box(offset, box.width(), box.height(), box.depth(), rowPitch, slicePitch);
    double slice = (double) rowPitch * box.height();
    if ((box.width() | box.height() | box.depth() | offset) < 0
        || rowPitch < box.width()
        || offset + Math.max(slice, (double) slicePitch) * Math.max(box.depth(), 1) > 0x1p56
        || slicePitch < rowPitch * box.height()) {
      throw new IllegalArgumentException(
          "No memory holds " + placed + ". A pitch is at least the size of its row or slice.");
    }
    return placed;
  }

  public static void copy(Region target, Box to, Region source, Box from, DeviceStream stream) {
    checkFits(to, target.size, target);
    checkFits(from, source.size, source);
    BufferCopies.checkStream(target, source, stream);
    Box written = to.movedBy(target.copyAddress);
    Box read = from.movedBy(source.copyAddress);
    if (source.identity() == target.identity() && overlap(written, read)) {
      throw new IllegalArgumentException("The source and the target of a copy overlap.");
    }
    Span span = Span.copy(stream.device.ordinal(), "buffers", to.bytes());
    Operands.of(around(source, from), Access.READ)
        .add(around(target, to), to.isDense() ? Access.OVERWRITE : Access.WRITE)
        .submit(stream, Routes.copy(target, written, source, read, stream));
    Map<Long, Region> pointers = packed(source.pointers(), from);
    if (target.mayHavePointers() && stream.capture() == null && to.bytes() > 0) {
      for (long row = 0; row < to.height() * to.depth(); row++) {
        target.forgetPointers(to.row(row), to.width());
      }
    }
    pointers.forEach(
        (index, buffer) ->
            target.notePointer(to.row(index / to.width()) + index % to.width(), buffer));
    target.noteElements(source.elements(), to.bytes());
    span.end();
  }

  /** The rows and the gaps between them. */
  private static Region around(Region buffer, Box box) {
    return buffer.slice(box.start(), box.end() - box.start());
  }

  /** The pointers that lie in the rows, by their offsets once the gaps are taken out. */
  private static Map<Long, Region> packed(Map<Long, Region> pointers, Box box) {
    Map<Long, Region> inside = new HashMap<>();
    pointers.forEach(
        (offset, buffer) -> {
          if (offset >= box.start() && offset < box.end()) {
            long inSlice = (offset - box.start()) % box.slicePitch();
            long row = inSlice / box.rowPitch();
            long column = inSlice % box.rowPitch();
            long slice = (offset - box.start()) / box.slicePitch();
            if (row < box.height() && column < box.width()) {
              inside.put((slice * box.height() + row) * box.width() + column, buffer);
            }
          }
        });
    return inside;
  }

  public static void upload(
      DeviceMemory memory, Region target, Box to, JavaMemory data, Box from, DeviceStream stream) {
    checkFits(to, target.size, target);
    JavaMemory rows = rows(data, from);
    if (to.isDense()) {
      Transfer.upload(memory, target.slice(to.start(), to.bytes()), rows, stream).run();
      return;
    }
    Region packed = memory.allocate(to.bytes(), false, stream);
    try {
      Transfer.upload(memory, packed, rows, stream).run();
      copy(target, to, packed, dense(to.width(), to.height(), to.depth()), stream);
      stream.synchronize();
    } finally {
      packed.close();
    }
  }

  public static void download(
      DeviceMemory memory, Region source, Box from, JavaMemory data, Box to, DeviceStream stream) {
    checkFits(from, source.size, source);
    JavaMemory rows = rows(data, to);
    if (from.isDense()) {
      Transfer.download(memory, source.slice(from.start(), from.bytes()), rows, stream).run();
      return;
    }
    stream.checkUncaptured(Transfer.WHAT);
    Region packed = memory.allocate(from.bytes(), false, stream);
    try {
      copy(packed, dense(from.width(), from.height(), from.depth()), source, from, stream);
      Transfer.download(memory, packed, rows, stream).run();
    } finally {
      packed.close();
    }
  }

  /** Row by row, since the two halves of a matrix lie between each other's rows. */
  private static boolean overlap(Box one, Box other) {
    long rows =
        one.start() < other.end() && other.start() < one.end() ? one.height() * one.depth() : 0;
    for (long i = 0, j = 0; i < rows && j < rows; ) {
      long distance = one.row(i) - other.row(j);
      if (Math.abs(distance) < one.width()) {
        return true;
      } else if (distance < 0) {
        i++;
      } else {
        j++;
      }
    }
    return false;
  }

  private static void checkFits(Box box, long size, Object memory) {
    if (box.end() > size) {
      throw new IndexOutOfBoundsException(
          "Rows that end at byte " + box.end() + " do not fit " + memory + ".");
    }
  }

  /** A view of the rows alone, one after the other. */
  private static JavaMemory rows(JavaMemory data, Box box) {
    checkFits(box, data.size(), "host data of " + data.size() + " bytes");
    int element = data.elementSize();
    if (box.start() % element
            + box.width() % element
            + box.rowPitch() % element
            + box.slicePitch() % element
        != 0) {
      throw new IllegalArgumentException(box + " splits elements of " + element + " bytes.");
    }
    JavaMemory.Adapter access =
        new JavaMemory.Adapter(
            byRow(data::read, box),
            byRow(data::write, box),
            data::isConfined,
            (offset, bytes) -> packed(data.pointers(), box));
    return new JavaMemory(access, 0, box.bytes(), data.elements(), data.writable(), data.shared());
  }

  private interface RowMover {
    void move(long offset, Chunk staging, int at, int bytes);
  }

  private static JavaMemory.Mover byRow(RowMover rows, Box box) {
    return (offset, staging) -> {
      Chunk chunk = new Chunk(staging);
      for (int done = 0; done < staging.capacity(); ) {
        long column = (offset + done) % box.width();
        int bytes = (int) Math.min(box.width() - column, staging.capacity() - done);
        rows.move(box.row((offset + done) / box.width()) + column, chunk, done, bytes);
        done += bytes;
      }
    };
  }
}
