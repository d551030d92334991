package dev.rocmloader.hsa.internal.struct;

import dev.rocmloader.target.internal.types.SourceType;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** An array that lies inside its struct, in the member of that name. */
record FixedArray(String member, Class<?> elementType, TypeLayout element, int length)
    implements TypeLayout {
  @Override
  public int size() {
    return length * element.size();
  }

  @Override
  public int alignment() {
    return element.alignment();
  }

  @Override
  public SourceType type() {
    return SourceType.array(element.type(), length);
  }

  @Override
  public void write(ByteBuffer bytes, int at, @Nullable Object array, Addresses addresses) {
    if (array == null || Array.getLength(array) != length) {
      String found = array == null ? "is null" : "has " + Array.getLength(array);
      throw new IllegalArgumentException(
          member + " must have " + length + " elements, but " + found + ".");
    }
    int step = element.size();
    for (int i = 0; i < length; i++) {
      if (element instanceof Primitive scalar) {
        scalar.put(bytes, at + i * step, scalar.bits(array, i));
      } else {
        element.write(bytes, at + i * step, ((Object[]) array)[i], addresses);
      }
    }
  }

  @Override
  public Object read(ByteBuffer bytes, int at) {
    Object array = Array.newInstance(elementType, length);
    for (int i = 0; i < length; i++) {
      Array.set(array, i, element.read(bytes, at + i * element.size()));
    }
    return array;
  }

  @Override
  public @Nullable String handleMember() {
    return element.handleMember();
  }
}
