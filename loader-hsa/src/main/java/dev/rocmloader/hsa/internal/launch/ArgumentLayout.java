package dev.rocmloader.hsa.internal.launch;

import dev.rocmloader.hsa.internal.launch.Parameter.Kind;
import dev.rocmloader.hsa.internal.struct.ByteOrders;
import dev.rocmloader.hsa.internal.struct.Primitive;
import dev.rocmloader.hsa.internal.struct.Struct;
import dev.rocmloader.hsa.internal.struct.TypeLayout;
import dev.rocmloader.target.internal.types.MangledName;
import dev.rocmloader.target.internal.types.SourceType;
import dev.rocmloader.target.internal.types.TypeComparison;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks arguments against a kernel's parameters, which no runtime does, and writes them in a
 * block. That starts with room for a pointer to each parameter's value, as HIP and CUDA take them.
 */
public final class ArgumentLayout {
  /** The bytes that a block needs. */
  public final int size;

  /** Where the value of each of the kernel's parameters is. */
  public final int[] places;

  private final String kernel;
  private final List<Parameter> declared;

  /** The classes of the records that this layout was made for, if any stands for several. */
  private final @Nullable Class<?> @Nullable [] records;

  // By argument.
  private final List<Parameter> parameters;
  private final int[] offsets;
  private final SourceType[] types;
  private final boolean[] takesPointer;

  /** What a number is converted to, if that is known. */
  private final @Nullable Primitive[] numbers;

  /** The last record that fitted. A thread that reads a stale one only repeats a check. */
  private final @Nullable Struct[] fitted;

  public ArgumentLayout(String kernel, List<Parameter> parameters) {
    this(MangledName.nameOrSymbol(kernel), parameters, Spreading.none(parameters), null);
  }

  private ArgumentLayout(
      String kernel,
      List<Parameter> declared,
      Spreading spreading,
      @Nullable Class<?> @Nullable [] records) {
    this.kernel = kernel;
    this.declared = declared;
    this.records = records;
    parameters = spreading.merged;
    int count = parameters.size();
    offsets = new int[count];
    types = new SourceType[count];
    takesPointer = new boolean[count];
    numbers = new Primitive[count];
    fitted = new Struct[count];
    int end = declared.size() * Long.BYTES;
    for (int i = 0; i < count; i++) {
      Parameter parameter = parameters.get(i);
      offsets[i] = (end + 15) & -16;
      end = offsets[i] + parameter.size();
      types[i] = parameter.meaning();
      takesPointer[i] = parameter.kind() != Kind.VALUE && parameter.size() == Long.BYTES;
      // A struct of one number takes that number.
      SourceType first = types[i].at(0);
      numbers[i] =
          first.size == parameter.size() && parameter.kind() != Kind.POINTER
              ? Primitive.of(first)
              : null;
    }
    size = end;
    places = new int[declared.size()];
    for (int i = 0; i < places.length; i++) {
      places[i] = offsets[spreading.arguments[i]] + spreading.offsets[i];
    }
  }

  /** The values of a call with variable arguments, where Java passes a lone null as the array. */
  public static @Nullable Object[] values(@Nullable Object @Nullable [] arguments) {
    return arguments == null ? new Object[1] : arguments;
  }

  public int count() {
    return offsets.length;
  }

  /** Whether it is the layout for these arguments. It allocates nothing. */
  public boolean takes(@Nullable Object[] values) {
    boolean same = values.length == offsets.length;
    for (int i = 0; same && records != null && i < values.length; i++) {
      same = records[i] == recordClass(values[i]);
    }
    return same;
  }

  /** The layout for these arguments, which differs if records stand for several parameters. */
  public ArgumentLayout forValues(@Nullable Object[] values) {
    return takes(values)
        ? this
        : forClasses(
            Arrays.stream(values)
                .map(value -> value == null ? Object.class : value.getClass())
                .toArray(Class<?>[]::new));
  }

  /** As {@link #forValues}. It throws if there are too many, or too few. */
  public ArgumentLayout forClasses(Class<?>[] given) {
    if (given.length == declared.size()) {
      return this;
    }
    @Nullable Class<?>[] classes = new Class<?>[given.length];
    Arrays.setAll(classes, i -> given[i].isRecord() ? given[i] : null);
    Spreading spreading = Spreading.of(declared, classes);
    if (spreading == null) {
      boolean anyRecord = Arrays.stream(given).anyMatch(Class::isRecord);
      throw new IllegalArgumentException(
          "The kernel %s takes %s arguments, but got %s%s. It takes: %s."
              .formatted(
                  kernel,
                  declared.size(),
                  given.length,
                  anyRecord ? ", and the records' components do not make up the difference" : "",
                  declared));
    }
    return new ArgumentLayout(kernel, declared, spreading, classes);
  }

  private static @Nullable Class<?> recordClass(@Nullable Object value) {
    return value instanceof Record ? value.getClass() : null;
  }

  /** Checks and writes any argument but a buffer. The addresses are for those in a record. */
  public void put(
      ByteBuffer block, int index, @Nullable Object value, TypeLayout.Addresses addresses) {
    if (value instanceof Integer number) {
      put(block, index, Primitive.INT, number);
    } else if (value instanceof Float number) {
      put(block, index, Primitive.FLOAT, Float.floatToRawIntBits(number));
    } else if (value instanceof Long number) {
      put(block, index, Primitive.LONG, number);
    } else if (value instanceof Double number) {
      put(block, index, Primitive.DOUBLE, Double.doubleToRawLongBits(number));
    } else if (value instanceof Record struct) {
      Struct layout = Struct.of(struct.getClass());
      layout.write(block, structOffset(index, layout), struct, addresses);
    } else {
      putRare(block, index, value);
    }
  }

  /** Checks, converts and writes a number. The bits of an integer are extended as Java would. */
  public void put(ByteBuffer block, int index, Primitive given, long bits) {
    checkIndex(index);
    if (numbers[index] == given) {
      given.put(block, offsets[index], bits);
    } else {
      Primitive wanted = convertedTo(index, given);
      wanted.put(block, offsets[index], wanted.widen(given, bits));
    }
  }

  /** The type in which a number is passed, if the parameter takes it. */
  public Primitive convertedTo(int index, Primitive given) {
    Primitive wanted = numbers[index];
    SourceType first = types[index].at(0);
    if (parameters.get(index).kind() == Kind.POINTER) {
      throw wrong(
          index,
          given.withArticle() + (given == Primitive.LONG ? ". Use Device.wrap on an address" : ""));
    } else if (wanted == null) {
      if (first.kind != SourceType.Kind.UNKNOWN) {
        throw wrong(index, given.withArticle() + ". Pass a struct or a vector as a record");
      } else if (given.size() != parameters.get(index).size()) {
        throw wrong(index, given.withArticle() + " of " + given.size() + " bytes");
      }
      return given;
    } else if (wanted == Primitive.SHORT && first.kind != SourceType.Kind.INTEGER) {
      if (given != wanted) {
        throw wrong(index, given.withArticle() + ". Pass the short that ShortFloat.encode gives");
      }
    } else if (!given.widensTo(wanted)) {
      throw wrong(
          index,
          given.withArticle()
              + ", which Java would not convert to that either. Pass "
              + wanted.withArticle());
    }
    return wanted;
  }

  private void putRare(ByteBuffer block, int index, @Nullable Object value) {
    if (value == null) {
      block.putLong(pointerOffset(index, "null"), 0);
    } else if (value instanceof Short number) {
      put(block, index, Primitive.SHORT, number);
    } else if (value instanceof Byte number) {
      put(block, index, Primitive.BYTE, number);
    } else if (value instanceof Boolean truth) {
      put(block, index, Primitive.BOOLEAN, truth ? 1 : 0);
    } else if (value instanceof Character unit) {
      put(block, index, Primitive.CHAR, unit);
    } else if (value instanceof ByteBuffer struct) {
      int length = struct.remaining();
      int offset = bytesOffset(index, length, "a ByteBuffer");
      if (!ByteOrders.suitsGpus(struct)) {
        throw wrong(index, ByteOrders.COMPLAINT);
      }
      block.put(offset, struct, struct.position(), length);
    } else if (SegmentBytes.isSegment(value.getClass())) {
      long length = SegmentBytes.size(value);
      SegmentBytes.copy(value, (int) length, block, bytesOffset(index, length, "a MemorySegment"));
    } else {
      throw unsupported(index, value.getClass());
    }
  }

  public IllegalArgumentException unsupported(int index, Class<?> type) {
    return wrong(
        index,
        "a "
            + type.getSimpleName()
            + (type.isArray()
                ? ". Upload an array first; pass a struct as a record"
                : ". Pass a primitive, a buffer, or a struct as a record"));
  }

  public int offset(int index) {
    return offsets[index];
  }

  /** Where a record goes, if it matches the parameter member by member. */
  public int structOffset(int index, Struct struct) {
    checkIndex(index);
    if (fitted[index] != struct) {
      String difference = TypeComparison.difference(struct.type(), types[index]);
      if (difference != null || parameters.get(index).size() != struct.size()) {
        throw wrong(index, struct + (difference == null ? "" : ": " + difference));
      }
      fitted[index] = struct;
    }
    return offsets[index];
  }

  /** The compiler describes a struct of one pointer as that pointer. */
  private int bytesOffset(int index, long length, String given) {
    checkIndex(index);
    if (parameters.get(index).size() != length) {
      throw wrong(index, given + " of " + length + " bytes");
    }
    return offsets[index];
  }

  public int pointerOffset(int index, String given) {
    checkIndex(index);
    if (!takesPointer[index]) {
      throw wrong(index, given);
    }
    return offsets[index];
  }

  /**
   * Checks what a buffer holds against the pointer at a place in the block, and returns whether the
   * kernel only reads through that.
   */
  public boolean checkPointer(int index, int at, @Nullable SourceType elements) {
    SourceType pointer =
        types[index].isPointer() ? types[index] : types[index].at(at - offsets[index]);
    String misfit =
        elements == null || !pointer.isPointer() ? null : TypeComparison.misfit(elements, pointer);
    if (misfit != null) {
      throw new IllegalArgumentException(
          "%s %s %s, but got a buffer of %s%s. If its bytes are right as they are, pass its untyped()."
              .formatted(
                  name(index),
                  pointer == types[index] ? "is" : "holds",
                  pointer,
                  elements,
                  misfit.isEmpty() ? "" : ": " + misfit));
    }
    return pointer.kind == SourceType.Kind.POINTER_TO_CONST;
  }

  private void checkIndex(int index) {
    if (index < 0 || index >= offsets.length) {
      throw new IndexOutOfBoundsException(
          "The kernel " + kernel + " has no argument " + index + "; it takes " + count() + ".");
    }
  }

  private IllegalArgumentException wrong(int index, String given) {
    return new IllegalArgumentException(
        name(index) + " is " + parameters.get(index) + ", but got " + given + ".");
  }

  public String name(int index) {
    String name = parameters.get(index).name();
    return "Argument " + index + (name.isEmpty() ? "" : " (" + name + ")") + " of " + kernel;
  }
}
