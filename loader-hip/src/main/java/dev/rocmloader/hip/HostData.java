package dev.rocmloader.hip;

import dev.rocmloader.hip.internal.copy.RecordArrays;
import dev.rocmloader.hip.internal.memory.JavaMemory;
import java.nio.ByteBuffer;
import java.util.Objects;

/**
 * Java memory as one side of a copy: an array, a {@link ByteBuffer} or, through {@code Segments}, a
 * memory segment. It is a view, so nothing is copied to make one.
 */
public final class HostData {
  final JavaMemory memory;

  HostData(JavaMemory memory) {
    this.memory = memory;
  }

  /** Views the bytes from a buffer's position to its limit, and changes neither. */
  public static HostData of(ByteBuffer buffer) {
    return new HostData(JavaMemory.of(buffer));
  }

  /** Views an array. */
  public static HostData of(byte[] array) {
    return new HostData(JavaMemory.ofArray(array, array.length, Byte.BYTES));
  }

  /** Views an array. */
  public static HostData of(short[] array) {
    return new HostData(JavaMemory.ofArray(array, array.length, Short.BYTES));
  }

  /** Views an array. */
  public static HostData of(int[] array) {
    return new HostData(JavaMemory.ofArray(array, array.length, Integer.BYTES));
  }

  /** Views an array. */
  public static HostData of(long[] array) {
    return new HostData(JavaMemory.ofArray(array, array.length, Long.BYTES));
  }

  /** Views an array. */
  public static HostData of(float[] array) {
    return new HostData(JavaMemory.ofArray(array, array.length, Float.BYTES));
  }

  /** Views an array. */
  public static HostData of(double[] array) {
    return new HostData(JavaMemory.ofArray(array, array.length, Double.BYTES));
  }

  /** Views an array as 16-bit floats. Its values are converted as they are copied. */
  public static HostData of(float[] array, ShortFloat format) {
    Objects.requireNonNull(format, "format");
    return new HostData(
        JavaMemory.converted(
            array.length,
            Short.BYTES,
            (staging, index, count) -> {
              for (int i = 0; i < count; i++) {
                staging.putShort(i * Short.BYTES, format.encode(array[index + i]));
              }
            },
            (staging, index, count) -> {
              for (int i = 0; i < count; i++) {
                array[index + i] = format.decode(staging.getShort(i * Short.BYTES));
              }
            }));
  }

  /**
   * Views an array of records as C structs. A download puts new records in it. A buffer in a record
   * is uploaded as its {@link GpuBuffer#address}, and cannot be downloaded. A kernel that is given
   * the records counts as writing such a buffer, and is refused once that is closed.
   *
   * @throws IllegalArgumentException naming a component that C has no form for
   */
  public static HostData of(Record[] array) {
    return new HostData(RecordArrays.view(array, ApiHandles::buffer));
  }

  /** Returns the size in bytes. */
  public long size() {
    return memory.size();
  }

  /** Views a part, given in bytes. It must hold whole elements of an array. */
  public HostData slice(long offset, long bytes) {
    return new HostData(memory.slice(offset, bytes));
  }
}
