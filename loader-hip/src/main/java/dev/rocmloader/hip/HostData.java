package dev.rocmloader.hip;

import dev.rocmloader.hip.internal.copy.RecordArrays;
import dev.rocmloader.hip.internal.memory.JavaMemory;
import dev.rocmloader.hsa.internal.struct.ByteOrders;
import dev.rocmloader.hsa.internal.struct.Primitive;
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

  /**
   * Views the bytes from a buffer's position to its limit, and changes neither.
   *
   * @throws IllegalArgumentException unless the buffer is little-endian, as GPUs are
   */
  public static HostData of(ByteBuffer buffer) {
    return new HostData(JavaMemory.of(ByteOrders.checked(buffer)));
  }

  /** Views an array. */
  public static HostData of(byte[] array) {
    return new HostData(JavaMemory.ofArray(array, array.length, Primitive.BYTE));
  }

  /** Views an array. */
  public static HostData of(short[] array) {
    return new HostData(JavaMemory.ofArray(array, array.length, Primitive.SHORT));
  }

  /** Views an array. */
  public static HostData of(int[] array) {
    return new HostData(JavaMemory.ofArray(array, array.length, Primitive.INT));
  }

  /** Views an array. */
  public static HostData of(long[] array) {
    return new HostData(JavaMemory.ofArray(array, array.length, Primitive.LONG));
  }

  /** Views an array. */
  public static HostData of(float[] array) {
    return new HostData(JavaMemory.ofArray(array, array.length, Primitive.FLOAT));
  }

  /** Views an array. */
  public static HostData of(double[] array) {
    return new HostData(JavaMemory.ofArray(array, array.length, Primitive.DOUBLE));
  }

  /** Views an array as 16-bit floats. Its values are converted as they are copied. */
  public static HostData of(float[] array, ShortFloat format) {
    Objects.requireNonNull(format, "format");
    return new HostData(
        JavaMemory.converted(
            array.length,
            format.type,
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
