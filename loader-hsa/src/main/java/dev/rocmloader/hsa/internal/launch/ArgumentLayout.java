package dev.rocmloader.hsa.internal.launch;

import dev.rocmloader.hsa.internal.launch.KernelFacts.Kind;
import dev.rocmloader.hsa.internal.launch.KernelFacts.Parameter;
import dev.rocmloader.hsa.internal.struct.Struct;
import dev.rocmloader.hsa.internal.struct.TypeLayout;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks arguments against a kernel's parameters, which no runtime does, and writes them. */
public final class ArgumentLayout {
  private static final int ONLY_POINTER = -1;

  private final String kernel;
  private final List<Parameter> parameters;
  private final int[] offsets;

  /** The size of the value that each parameter takes, or {@link #ONLY_POINTER}. */
  private final int[] valueSizes;

  public final boolean[] takesPointer;

  /** The offsets say where each argument goes in a block. */
  public ArgumentLayout(String kernel, List<Parameter> parameters, int[] offsets) {
    this.kernel = kernel;
    this.parameters = parameters;
    this.offsets = offsets;
    valueSizes = new int[offsets.length];
    takesPointer = new boolean[offsets.length];
    for (int i = 0; i < offsets.length; i++) {
      Parameter parameter = parameters.get(i);
      valueSizes[i] = parameter.kind() == Kind.POINTER ? ONLY_POINTER : parameter.size();
      takesPointer[i] = parameter.kind() != Kind.VALUE && parameter.size() == Long.BYTES;
    }
  }

  public int count() {
    return offsets.length;
  }

  public void checkCount(int given) {
    if (given != offsets.length) {
      throw new IllegalArgumentException(
          "The kernel %s takes %s arguments, but got %s. It takes: %s."
              .formatted(
                  kernel,
                  offsets.length,
                  given,
                  parameters.stream().map(ArgumentLayout::describe).toList()));
    }
  }

  /** Checks and writes any argument but a buffer. The addresses are for those in a record. */
  public void put(
      ByteBuffer block, int index, @Nullable Object value, TypeLayout.Addresses addresses) {
    if (value instanceof Integer number) {
      putInt(block, index, number);
    } else if (value instanceof Float number) {
      putFloat(block, index, number);
    } else if (value instanceof Long number) {
      putLong(block, index, number);
    } else if (value instanceof Double number) {
      putDouble(block, index, number);
    } else if (value instanceof Record struct) {
      Struct layout = Struct.of(struct.getClass());
      layout.write(block, structOffset(index, layout), struct, addresses);
    } else {
      putRare(block, index, value);
    }
  }

  public void putInt(ByteBuffer block, int index, int value) {
    block.putInt(valueOffset(index, Integer.BYTES, "an int"), value);
  }

  public void putFloat(ByteBuffer block, int index, float value) {
    block.putFloat(valueOffset(index, Float.BYTES, "a float"), value);
  }

  public void putLong(ByteBuffer block, int index, long value) {
    checkIndex(index);
    if (isKnownPointer(index)) {
      throw wrong(index, "a long of 8 bytes. Use Device.wrap on an address");
    }
    block.putLong(valueOffset(index, Long.BYTES, "a long"), value);
  }

  public void putDouble(ByteBuffer block, int index, double value) {
    block.putDouble(valueOffset(index, Double.BYTES, "a double"), value);
  }

  private void putRare(ByteBuffer block, int index, @Nullable Object value) {
    if (value == null) {
      block.putLong(pointerOffset(index, "null"), 0);
    } else if (value instanceof Short number) {
      block.putShort(valueOffset(index, Short.BYTES, "a short"), number);
    } else if (value instanceof Byte number) {
      block.put(valueOffset(index, 1, "a byte"), number);
    } else if (value instanceof Boolean truth) {
      block.put(valueOffset(index, 1, "a boolean"), (byte) (truth ? 1 : 0));
    } else if (value instanceof Character unit) {
      block.putChar(valueOffset(index, Character.BYTES, "a char"), unit);
    } else if (value instanceof ByteBuffer struct) {
      int length = struct.remaining();
      block.put(bytesOffset(index, length, "a ByteBuffer"), struct, struct.position(), length);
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

  /** Whether the code object itself says so. NVIDIA's never does. */
  public boolean isKnownPointer(int index) {
    return valueSizes[index] == ONLY_POINTER;
  }

  public int structOffset(int index, Struct struct) {
    checkIndex(index);
    if (isKnownPointer(index) ? !struct.isOneWord() : valueSizes[index] != struct.size()) {
      throw wrong(index, struct.toString());
    }
    return offsets[index];
  }

  /** The compiler describes a struct of one pointer as that pointer. */
  private int bytesOffset(int index, long length, String given) {
    checkIndex(index);
    return takesPointer[index] && length == Long.BYTES
        ? offsets[index]
        : valueOffset(index, length, given);
  }

  /** Where a value of this size goes, if the parameter takes one. */
  public int valueOffset(int index, long bytes, String given) {
    checkIndex(index);
    if (valueSizes[index] != bytes) {
      throw wrong(index, given + " of " + bytes + " bytes");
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

  private void checkIndex(int index) {
    if (index < 0 || index >= offsets.length) {
      throw new IndexOutOfBoundsException(
          "The kernel " + kernel + " has no argument " + index + "; it takes " + count() + ".");
    }
  }

  private IllegalArgumentException wrong(int index, String given) {
    return new IllegalArgumentException(
        name(index) + " is " + describe(parameters.get(index)) + ", but got " + given + ".");
  }

  public String name(int index) {
    String name = parameters.get(index).name();
    return "Argument " + index + (name == null ? "" : " (" + name + ")") + " of " + kernel;
  }

  private static String describe(Parameter parameter) {
    return switch (parameter.kind()) {
      case POINTER -> "a pointer";
      case VALUE -> "a value of " + parameter.size() + " bytes";
      case EITHER -> "a pointer or a value of " + parameter.size() + " bytes";
    };
  }
}
