package dev.rocmloader.hip.internal.launch;

import dev.rocmloader.core.NativeHandle;
import dev.rocmloader.hip.internal.driver.KernelFacts.Kind;
import dev.rocmloader.hip.internal.driver.KernelFacts.Parameter;
import dev.rocmloader.hip.internal.memory.Region;
import dev.rocmloader.hip.internal.stream.OpenDevice;
import dev.rocmloader.hip.internal.struct.Struct;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Checks arguments against a kernel's parameters, which no runtime does, and lays them out as a
 * launch takes them: a pointer to each, then the values.
 */
final class ArgumentLayout {
  private static final int ONLY_POINTER = -1;

  /** The bytes that a block needs. */
  final int size;

  final TypeCheck types;

  private final String kernel;
  private final Handles handles;
  private final OpenDevice device;
  private final List<Parameter> parameters;
  private final int[] offsets;

  /** The size of the value that each parameter takes, or {@link #ONLY_POINTER}. */
  private final int[] valueSizes;

  private final boolean[] takesPointer;

  ArgumentLayout(
      String kernel,
      OpenDevice device,
      List<Parameter> parameters,
      TypeCheck.Declaration declaration,
      Handles handles) {
    this.handles = handles;
    this.kernel = kernel;
    this.device = device;
    this.parameters = parameters;
    offsets = new int[parameters.size()];
    valueSizes = new int[offsets.length];
    takesPointer = new boolean[offsets.length];
    int end = offsets.length * Long.BYTES;
    for (int i = 0; i < offsets.length; i++) {
      Parameter parameter = parameters.get(i);
      offsets[i] = (end + 15) & -16;
      end = offsets[i] + parameter.size();
      valueSizes[i] = parameter.kind() == Kind.POINTER ? ONLY_POINTER : parameter.size();
      takesPointer[i] = parameter.kind() != Kind.VALUE && parameter.size() == Long.BYTES;
    }
    size = end;
    types = new TypeCheck(declaration, takesPointer, this::name);
  }

  int count() {
    return offsets.length;
  }

  void checkCount(int given) {
    if (given != offsets.length) {
      throw new IllegalArgumentException(
          "The kernel "
              + kernel
              + " takes "
              + offsets.length
              + " arguments, but got "
              + given
              + ". It takes: "
              + parameters.stream().map(ArgumentLayout::describe).toList()
              + ".");
    }
  }

  /** Writes the pointers. */
  void link(ArgumentBlock block) {
    block.link(offsets);
  }

  /**
   * Checks and writes one argument. Returns it if it is a buffer, which the launch must order.
   *
   * @param inStructs gets the buffers in a record
   */
  @Nullable Region put(
      ByteBuffer block, int index, @Nullable Object value, StructWriter inStructs) {
    if (handles.unwrap(value) instanceof Region buffer) {
      block.putLong(pointerOffset(index, "a buffer"), buffer.address);
      return usable(index, buffer);
    }
    if (value instanceof Integer number) {
      putInt(block, index, number);
    } else if (value instanceof Float number) {
      putFloat(block, index, number);
    } else if (value instanceof Long number) {
      putLong(block, index, number);
    } else if (value instanceof Double number) {
      putDouble(block, index, number);
    } else if (value instanceof Record struct) {
      inStructs.write(this, block, index, struct);
    } else {
      putRare(block, index, value);
    }
    return null;
  }

  /** What a struct holds for a buffer, or for another library's handle. */
  long address(int index, NativeHandle target, Consumer<Region> used) {
    if (handles.unwrap(target) instanceof Region buffer) {
      used.accept(usable(index, buffer));
      return buffer.address;
    }
    return target.handle();
  }

  Region usable(int index, Region buffer) {
    if (!device.reaches(buffer.device()) || buffer.isClosed()) {
      throw unusable(index, buffer);
    }
    return buffer;
  }

  void putInt(ByteBuffer block, int index, int value) {
    block.putInt(valueOffset(index, Integer.BYTES, "an int"), value);
    types.sawInteger(index);
  }

  void putFloat(ByteBuffer block, int index, float value) {
    block.putFloat(valueOffset(index, Float.BYTES, "a float"), value);
    types.sawFloating(index);
  }

  void putLong(ByteBuffer block, int index, long value) {
    checkIndex(index);
    if (isKnownPointer(index)) {
      throw wrong(index, "a long of 8 bytes. Use Device.wrap on an address");
    }
    block.putLong(valueOffset(index, Long.BYTES, "a long"), value);
    types.sawInteger(index);
  }

  void putDouble(ByteBuffer block, int index, double value) {
    block.putDouble(valueOffset(index, Double.BYTES, "a double"), value);
    types.sawFloating(index);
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
      if (struct.order() == ByteOrder.BIG_ENDIAN && length > 1) {
        types.sawBigEndian(index);
      }
    } else if (SegmentBytes.isSegment(value.getClass())) {
      long length = SegmentBytes.size(value);
      SegmentBytes.copy(value, (int) length, block, bytesOffset(index, length, "a MemorySegment"));
    } else {
      throw unsupported(index, value.getClass());
    }
  }

  IllegalArgumentException unsupported(int index, Class<?> type) {
    return wrong(
        index,
        "a "
            + type.getSimpleName()
            + (type.isArray()
                ? ". Upload an array first; pass a struct as a record"
                : ". Pass a primitive, a GpuBuffer, or a struct as a record"));
  }

  int offset(int index) {
    return offsets[index];
  }

  /** Whether the code object itself says so. NVIDIA's never does. */
  boolean isKnownPointer(int index) {
    return valueSizes[index] == ONLY_POINTER;
  }

  int structOffset(int index, Struct struct) {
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
  int valueOffset(int index, long bytes, String given) {
    checkIndex(index);
    if (valueSizes[index] != bytes) {
      throw wrong(index, given + " of " + bytes + " bytes");
    }
    return offsets[index];
  }

  int pointerOffset(int index, String given) {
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

  private RuntimeException unusable(int index, Region buffer) {
    return buffer.isClosed()
        ? new IllegalStateException(name(index) + " is a closed buffer.")
        : new IllegalArgumentException(
            name(index)
                + " is a buffer of device "
                + buffer.device().ordinal()
                + ", but the kernel is on device "
                + device.ordinal()
                + ". Copy it, or use Device.enablePeerAccess.");
  }

  private IllegalArgumentException wrong(int index, String given) {
    return new IllegalArgumentException(
        name(index) + " is " + describe(parameters.get(index)) + ", but got " + given + ".");
  }

  String name(int index) {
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
