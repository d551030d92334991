package dev.rocmloader.hsa.internal.launch;

import dev.rocmloader.core.internal.host.Failures;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;

/** Reads a {@code MemorySegment}, which code for Java 17 cannot name. */
public final class SegmentBytes {
  private static final String SEGMENT = "java.lang.foreign.MemorySegment";

  private SegmentBytes() {}

  public static boolean isSegment(Class<?> type) {
    return type.getName().equals(SEGMENT)
        || (type.getModule() == Object.class.getModule()
            && Runtime.version().feature() >= 22
            && Access.TYPE.isAssignableFrom(type));
  }

  static long size(Object segment) {
    try {
      return (long) Access.SIZE.invokeExact(segment);
    } catch (Throwable t) {
      throw Failures.unchecked(t);
    }
  }

  static void copy(Object segment, int size, ByteBuffer target, int at) {
    try {
      for (int i = 0; i < size; i++) {
        target.put(at + i, (byte) Access.GET.invokeExact(segment, (long) i));
      }
    } catch (Throwable t) {
      throw Failures.unchecked(t);
    }
  }

  /** Linked on first use. */
  private static final class Access {
    static final Class<?> TYPE;
    static final MethodHandle SIZE;
    static final MethodHandle GET;

    static {
      try {
        TYPE = Class.forName(SEGMENT);
        Object oneByte =
            Class.forName("java.lang.foreign.ValueLayout").getField("JAVA_BYTE").get(null);
        Class<?> ofByte = Class.forName("java.lang.foreign.ValueLayout$OfByte");
        MethodHandles.Lookup lookup = MethodHandles.publicLookup();
        SIZE =
            lookup
                .unreflect(TYPE.getMethod("byteSize"))
                .asType(MethodType.methodType(long.class, Object.class));
        GET =
            MethodHandles.insertArguments(
                    lookup.unreflect(TYPE.getMethod("get", ofByte, long.class)), 1, oneByte)
                .asType(MethodType.methodType(byte.class, Object.class, long.class));
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("This JDK's MemorySegment is not that of release 22.", e);
      }
    }
  }
}
