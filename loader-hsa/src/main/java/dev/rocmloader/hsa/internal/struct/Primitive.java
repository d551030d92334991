package dev.rocmloader.hsa.internal.struct;

import dev.rocmloader.target.internal.types.SourceType;
import dev.rocmloader.target.internal.types.SourceType.Kind;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A primitive type. Its values travel as bits in a {@code long}, so that none is boxed. */
public enum Primitive implements TypeLayout {
  BOOLEAN(boolean.class, 1),
  BYTE(byte.class, 1),
  SHORT(short.class, 2),
  CHAR(char.class, 2),
  INT(int.class, 4),
  LONG(long.class, 8),
  FLOAT(float.class, 4),
  DOUBLE(double.class, 8);

  private final Class<?> type;
  private final int size;

  @SuppressWarnings("ImmutableEnumChecker") // A number's type never changes.
  private final SourceType meaning;

  Primitive(Class<?> type, int size) {
    this.type = type;
    this.size = size;
    boolean floating = type == float.class || type == double.class;
    Kind kind = type == boolean.class ? Kind.BOOLEAN : floating ? Kind.FLOAT : Kind.INTEGER;
    meaning = new SourceType(kind, type.getName(), size);
  }

  public static @Nullable Primitive of(Class<?> type) {
    for (Primitive scalar : values()) {
      if (scalar.type == type) {
        return scalar;
      }
    }
    return null;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int alignment() {
    return size;
  }

  @Override
  public SourceType type() {
    return meaning;
  }

  /**
   * What stands for a number of C++, or for the bits of a 16-bit float; null for any other type.
   */
  public static @Nullable Primitive of(SourceType type) {
    if (type.kind == Kind.BOOLEAN && type.size == 1) {
      return BOOLEAN;
    } else if (type.kind == Kind.FLOAT && type.size > Short.BYTES) {
      return type.size == Float.BYTES ? FLOAT : type.size == Double.BYTES ? DOUBLE : null;
    }
    for (Primitive integer : new Primitive[] {BYTE, SHORT, INT, LONG}) {
      if (integer.size == type.size
          && (type.kind == Kind.INTEGER || type.kind == Kind.FLOAT || type.kind == Kind.BFLOAT)) {
        return integer;
      }
    }
    return null;
  }

  /**
   * Whether a method call would convert it so. C also mixes its two types of a byte, and of 16
   * bits.
   */
  public boolean widensTo(Primitive other) {
    if (this == BOOLEAN || other == BOOLEAN) {
      return size == other.size;
    }
    return compareTo(other) <= 0 || (this == CHAR && other == SHORT);
  }

  /** The bits of a value of a type that {@link #widensTo} this one. */
  public long widen(Primitive from, long bits) {
    if (this == from) {
      return bits;
    }
    return switch (this) {
      case BOOLEAN -> (byte) bits != 0 ? 1 : 0;
      case FLOAT -> Float.floatToRawIntBits((float) bits);
      case DOUBLE ->
          Double.doubleToRawLongBits(
              from == FLOAT ? Float.intBitsToFloat((int) bits) : (double) bits);
      default -> bits;
    };
  }

  /** Such as "an int". */
  public String withArticle() {
    return (this == INT ? "an " : "a ") + type.getName();
  }

  public void put(ByteBuffer bytes, int at, long bits) {
    switch (size) {
      case Integer.BYTES -> bytes.putInt(at, (int) bits);
      case Long.BYTES -> bytes.putLong(at, bits);
      case Short.BYTES -> bytes.putShort(at, (short) bits);
      default -> bytes.put(at, (byte) bits);
    }
  }

  long bits(Field field, Object owner) throws IllegalAccessException {
    return switch (this) {
      case BOOLEAN -> field.getBoolean(owner) ? 1 : 0;
      case FLOAT -> Float.floatToRawIntBits(field.getFloat(owner));
      case DOUBLE -> Double.doubleToRawLongBits(field.getDouble(owner));
      default -> field.getLong(owner);
    };
  }

  long bits(Object array, int index) {
    return switch (this) {
      case BOOLEAN -> ((boolean[]) array)[index] ? 1 : 0;
      case BYTE -> ((byte[]) array)[index];
      case SHORT -> ((short[]) array)[index];
      case CHAR -> ((char[]) array)[index];
      case INT -> ((int[]) array)[index];
      case LONG -> ((long[]) array)[index];
      case FLOAT -> Float.floatToRawIntBits(((float[]) array)[index]);
      case DOUBLE -> Double.doubleToRawLongBits(((double[]) array)[index]);
    };
  }

  @Override
  public void write(ByteBuffer bytes, int at, @Nullable Object value, Addresses addresses) {
    throw new AssertionError("A primitive is put as bits.");
  }

  @Override
  public Object read(ByteBuffer bytes, int at) {
    return switch (this) {
      case BOOLEAN -> bytes.get(at) != 0;
      case BYTE -> bytes.get(at);
      case SHORT -> bytes.getShort(at);
      case CHAR -> bytes.getChar(at);
      case INT -> bytes.getInt(at);
      case LONG -> bytes.getLong(at);
      case FLOAT -> bytes.getFloat(at);
      case DOUBLE -> bytes.getDouble(at);
    };
  }

  @Override
  public @Nullable String handleMember() {
    return null;
  }
}
