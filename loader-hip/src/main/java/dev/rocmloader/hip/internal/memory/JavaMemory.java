package dev.rocmloader.hip.internal.memory;

import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.hsa.internal.struct.Primitive;
import dev.rocmloader.target.internal.types.SourceType;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * An array, buffer or segment as one side of a copy.
 *
 * @param holder a primitive array, or else an {@link Adapter}
 * @param start where in the holder it begins, in bytes
 * @param elements their type; null for plain bytes
 * @param shared whether other threads are known to be allowed to touch it
 */
public record JavaMemory(
    Object holder,
    long start,
    long size,
    @Nullable SourceType elements,
    boolean writable,
    boolean shared) {
  /** Moves bytes between some memory, from an offset, and the whole of a staging buffer. */
  public interface Mover {
    void move(long offset, ByteBuffer staging);
  }

  /** The way to memory that is not a plain array. Confinement may have to be looked up. */
  public record Adapter(Mover read, Mover write, BooleanSupplier confined, Pointers pointers) {
    public Adapter(Mover read, Mover write, BooleanSupplier confined) {
      this(read, write, confined, (offset, bytes) -> Map.of());
    }
  }

  /** Finds the buffers that a part of some memory points to, by their offsets in that part. */
  public interface Pointers {
    Map<Long, Region> within(long offset, long bytes);
  }

  /** Converts some of an array's elements to or from the start of a staging buffer. */
  public interface Elements {
    void move(ByteBuffer staging, int index, int count);
  }

  public static JavaMemory of(ByteBuffer buffer) {
    int size = buffer.remaining();
    if (buffer.hasArray()) {
      int start = buffer.arrayOffset() + buffer.position();
      return new JavaMemory(buffer.array(), start, size, null, true, true);
    }
    ByteBuffer range = buffer.slice();
    Adapter adapter =
        new Adapter(
            (offset, staging) -> staging.put(0, range, (int) offset, staging.capacity()),
            (offset, staging) -> range.put((int) offset, staging, 0, staging.capacity()),
            () -> range.isDirect() && LocalProcess.get().ffi.isConfined(range));
    return new JavaMemory(adapter, 0, size, null, !range.isReadOnly(), !range.isDirect());
  }

  public static JavaMemory ofArray(Object array, int length, Primitive type) {
    return new JavaMemory(
        array,
        0,
        (long) length * type.size(),
        type == Primitive.BYTE ? null : type.type(),
        true,
        true);
  }

  /** An array whose elements have that type once they are converted. */
  public static JavaMemory converted(int length, SourceType type, Elements read, Elements write) {
    return converted(length, type, read, write, (offset, bytes) -> Map.of());
  }

  public static JavaMemory converted(
      int length, SourceType type, Elements read, Elements write, Pointers pointers) {
    int width = (int) type.size;
    Adapter adapter = new Adapter(mover(read, width), mover(write, width), () -> false, pointers);
    return new JavaMemory(adapter, 0, length * type.size, type, true, true);
  }

  public int elementSize() {
    return elements == null ? 1 : (int) elements.size;
  }

  private static Mover mover(Elements elements, int width) {
    return (offset, staging) ->
        elements.move(staging, (int) (offset / width), staging.capacity() / width);
  }

  public JavaMemory slice(long offset, long bytes) {
    Objects.checkFromIndexSize(offset, bytes, size);
    int elementSize = elementSize();
    if (offset % elementSize != 0 || bytes % elementSize != 0) {
      throw new IllegalArgumentException(
          bytes + " bytes at offset " + offset + " split elements of " + elementSize + " bytes.");
    }
    return new JavaMemory(holder, start + offset, bytes, elements, writable, shared);
  }

  /** The buffers that its records point to, by offset. */
  public Map<Long, Region> pointers() {
    return holder instanceof Adapter adapter ? adapter.pointers.within(start, size) : Map.of();
  }

  /** Whether other threads are known not to be allowed to touch it. */
  public boolean isConfined() {
    return holder instanceof Adapter adapter && adapter.confined.getAsBoolean();
  }

  public void read(long offset, Chunk target, int at, int bytes) {
    if (holder instanceof Adapter adapter) {
      adapter.read.move(start + offset, target.range(at, bytes));
    } else {
      target.put(at, holder, start + offset, bytes);
    }
  }

  /** As {@link #read}, but where it can, past the caches. */
  public void readUncached(long offset, Chunk target, int at, int bytes) {
    if (holder instanceof Adapter
        || !LocalProcess.get().copyUncached(target.address + at, holder, start + offset, bytes)) {
      read(offset, target, at, bytes);
    }
  }

  public void write(long offset, Chunk source, int at, int bytes) {
    if (holder instanceof Adapter adapter) {
      adapter.write.move(start + offset, source.range(at, bytes));
    } else {
      source.get(at, holder, start + offset, bytes);
    }
  }
}
