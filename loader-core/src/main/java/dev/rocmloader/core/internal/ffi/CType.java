package dev.rocmloader.core.internal.ffi;

import org.jspecify.annotations.Nullable;

/** What a declared function may take or return. */
public enum CType {
  VOID(void.class),
  BOOLEAN(boolean.class),
  INT(int.class),
  LONG(long.class),
  FLOAT(float.class),
  DOUBLE(double.class),
  STRING(String.class),
  STRINGS(String[].class),
  BYTE_STRINGS(byte[][].class),
  BYTES(byte[].class),
  INTS(int[].class),
  LONGS(long[].class),
  FLOATS(float[].class),
  DOUBLES(double[].class),
  CELL(Cell.class);

  // The letters of rocm_loader_call_any.
  private static final byte WORD = 'w';
  private static final byte FLOATING = 'f';

  private final Class<?> inJava;

  CType(Class<?> inJava) {
    this.inJava = inJava;
  }

  public static @Nullable CType of(Class<?> inJava) {
    for (CType type : values()) {
      if (type.inJava == inJava) {
        return type;
      }
    }
    return null;
  }

  public boolean isWord() {
    return this == BOOLEAN || this == INT || this == LONG;
  }

  boolean isFloating() {
    return this == FLOAT || this == DOUBLE;
  }

  static boolean isFloating(Object argument) {
    return argument instanceof Float || argument instanceof Double;
  }

  /** C's bool is left out, since only its lowest byte is defined. */
  public boolean canBeResult() {
    return this == STRING || (inJava.isPrimitive() && this != BOOLEAN);
  }

  /**
   * Whether {@code rocm_loader_call_on} can return this. If a device does not become current, it
   * returns the status in the result's place, which only a status can stand.
   */
  public boolean comesBackAsWord(boolean withDevice) {
    return withDevice ? this == INT : !isFloating();
  }

  /** An argument as a word. */
  public static long bits(Number argument) {
    if (argument instanceof Float value) {
      return Integer.toUnsignedLong(Float.floatToRawIntBits(value));
    }
    return argument instanceof Double value
        ? Double.doubleToRawLongBits(value)
        : argument.longValue();
  }

  /** The {@code kinds} of {@code rocm_loader_call_any}, as a C string. */
  public static byte[] kinds(CType result, Object[] arguments) {
    byte[] kinds = new byte[arguments.length + 2];
    kinds[0] = result.isFloating() ? FLOATING : WORD;
    for (int i = 0; i < arguments.length; i++) {
      kinds[i + 1] = isFloating(arguments[i]) ? FLOATING : WORD;
    }
    return kinds;
  }
}
