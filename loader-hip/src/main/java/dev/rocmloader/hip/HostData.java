package dev.rocmloader.hip;

import java.nio.ByteBuffer;
import java.util.Objects;

/**
 * Java memory as one side of a copy: an array, a {@link ByteBuffer} or, through {@code Segments}, a
 * memory segment. It is a view, so nothing is copied to make one.
 */
public final class HostData {
  /** Moves bytes between this data, from an offset, and the whole of a staging buffer. */
  interface Mover {
    void move(long offset, ByteBuffer staging);
  }

  final Mover read;
  final Mover write;
  final boolean writable;

  /** Whether other threads may touch it, which a confined arena forbids. */
  final boolean shared;

  private final long size;
  private final int elementSize;

  HostData(long size, int elementSize, boolean writable, boolean shared, Mover read, Mover write) {
    this.size = size;
    this.elementSize = elementSize;
    this.writable = writable;
    this.shared = shared;
    this.read = read;
    this.write = write;
  }

  /** Views the bytes from a buffer's position to its limit, and changes neither. */
  public static HostData of(ByteBuffer buffer) {
    ByteBuffer range = buffer.slice();
    return new HostData(
        range.capacity(),
        1,
        !range.isReadOnly(),
        !range.isDirect(),
        (offset, staging) -> staging.put(0, range, (int) offset, staging.capacity()),
        (offset, staging) -> range.put((int) offset, staging, 0, staging.capacity()));
  }

  /** Views an array. */
  public static HostData of(byte[] array) {
    return of(ByteBuffer.wrap(array));
  }

  /** Views an array. */
  public static HostData of(short[] array) {
    return ofArray(
        array.length,
        Short.BYTES,
        (staging, index, count) -> staging.asShortBuffer().put(array, index, count),
        (staging, index, count) -> staging.asShortBuffer().get(array, index, count));
  }

  /** Views an array. */
  public static HostData of(int[] array) {
    return ofArray(
        array.length,
        Integer.BYTES,
        (staging, index, count) -> staging.asIntBuffer().put(array, index, count),
        (staging, index, count) -> staging.asIntBuffer().get(array, index, count));
  }

  /** Views an array. */
  public static HostData of(long[] array) {
    return ofArray(
        array.length,
        Long.BYTES,
        (staging, index, count) -> staging.asLongBuffer().put(array, index, count),
        (staging, index, count) -> staging.asLongBuffer().get(array, index, count));
  }

  /** Views an array. */
  public static HostData of(float[] array) {
    return ofArray(
        array.length,
        Float.BYTES,
        (staging, index, count) -> staging.asFloatBuffer().put(array, index, count),
        (staging, index, count) -> staging.asFloatBuffer().get(array, index, count));
  }

  /** Views an array. */
  public static HostData of(double[] array) {
    return ofArray(
        array.length,
        Double.BYTES,
        (staging, index, count) -> staging.asDoubleBuffer().put(array, index, count),
        (staging, index, count) -> staging.asDoubleBuffer().get(array, index, count));
  }

  /** Returns the size in bytes. */
  public long size() {
    return size;
  }

  /** Views a part, given in bytes. It must hold whole elements of an array. */
  public HostData slice(long offset, long bytes) {
    Objects.checkFromIndexSize(offset, bytes, size);
    if (offset % elementSize != 0 || bytes % elementSize != 0) {
      throw new IllegalArgumentException(
          bytes + " bytes at offset " + offset + " split elements of " + elementSize + " bytes.");
    }
    return new HostData(
        bytes,
        elementSize,
        writable,
        shared,
        (start, staging) -> read.move(offset + start, staging),
        (start, staging) -> write.move(offset + start, staging));
  }

  private static HostData ofArray(int length, int width, Elements read, Elements write) {
    return new HostData(
        (long) length * width,
        width,
        true,
        true,
        (offset, staging) -> read.move(staging, (int) (offset / width), staging.capacity() / width),
        (offset, staging) ->
            write.move(staging, (int) (offset / width), staging.capacity() / width));
  }

  private interface Elements {
    void move(ByteBuffer staging, int index, int count);
  }
}
