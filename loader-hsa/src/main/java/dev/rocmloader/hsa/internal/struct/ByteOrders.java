package dev.rocmloader.hsa.internal.struct;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A new {@link ByteBuffer} is big-endian, and a GPU would misread every number in it. */
public final class ByteOrders {
  public static final String COMPLAINT =
      "a big-endian ByteBuffer, and GPUs are little-endian. Call order(ByteOrder.LITTLE_ENDIAN) on"
          + " it before you put or get numbers, and again after slice() or duplicate()";

  private ByteOrders() {}

  public static boolean suitsGpus(ByteBuffer bytes) {
    return bytes.order() == ByteOrder.LITTLE_ENDIAN;
  }

  public static ByteBuffer checked(ByteBuffer bytes) {
    if (!suitsGpus(bytes)) {
      throw new IllegalArgumentException("The data is " + COMPLAINT + ".");
    }
    return bytes;
  }
}
