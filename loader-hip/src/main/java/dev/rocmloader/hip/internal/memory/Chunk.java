package dev.rocmloader.hip.internal.memory;

import dev.rocmloader.core.internal.ffi.LocalProcess;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/**
 * One allocation of {@link Staging}. It keeps a view for each type of array, as making one would
 * show in the time of a small copy. All offsets and sizes are in bytes.
 */
public final class Chunk {
  final long address;

  private final ByteBuffer bytes;
  private final ShortBuffer shorts;
  private final IntBuffer ints;
  private final LongBuffer longs;
  private final FloatBuffer floats;
  private final DoubleBuffer doubles;

  Chunk(long address, int size) {
    this(address, LocalProcess.get().view(address, size));
  }

  /** Over a range of another, for plain copies: it has no address. */
  public Chunk(ByteBuffer range) {
    this(0, range);
  }

  private Chunk(long address, ByteBuffer bytes) {
    this.address = address;
    this.bytes = bytes;
    shorts = bytes.asShortBuffer();
    ints = bytes.asIntBuffer();
    longs = bytes.asLongBuffer();
    floats = bytes.asFloatBuffer();
    doubles = bytes.asDoubleBuffer();
  }

  ByteBuffer range(int at, int size) {
    return bytes.slice(at, size).order(ByteOrder.nativeOrder());
  }

  void put(int at, Object array, long offset, int size) {
    if (array instanceof byte[] elements) {
      bytes.put(at, elements, (int) offset, size);
    } else if (array instanceof short[] elements) {
      shorts.put(at / 2, elements, (int) (offset / 2), size / 2);
    } else if (array instanceof int[] elements) {
      ints.put(at / 4, elements, (int) (offset / 4), size / 4);
    } else if (array instanceof long[] elements) {
      longs.put(at / 8, elements, (int) (offset / 8), size / 8);
    } else if (array instanceof float[] elements) {
      floats.put(at / 4, elements, (int) (offset / 4), size / 4);
    } else {
      doubles.put(at / 8, (double[]) array, (int) (offset / 8), size / 8);
    }
  }

  void get(int at, Object array, long offset, int size) {
    if (array instanceof byte[] elements) {
      bytes.get(at, elements, (int) offset, size);
    } else if (array instanceof short[] elements) {
      shorts.get(at / 2, elements, (int) (offset / 2), size / 2);
    } else if (array instanceof int[] elements) {
      ints.get(at / 4, elements, (int) (offset / 4), size / 4);
    } else if (array instanceof long[] elements) {
      longs.get(at / 8, elements, (int) (offset / 8), size / 8);
    } else if (array instanceof float[] elements) {
      floats.get(at / 4, elements, (int) (offset / 4), size / 4);
    } else {
      doubles.get(at / 8, (double[]) array, (int) (offset / 8), size / 8);
    }
  }
}
