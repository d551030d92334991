package dev.rocmloader.core.internal.binding;

import dev.rocmloader.core.internal.ffi.CStrings;
import dev.rocmloader.core.internal.ffi.Cell;
import dev.rocmloader.core.internal.ffi.NativeProcess;
import dev.rocmloader.core.internal.ffi.NativeProcess.StringArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call's Java arguments, in the few forms that a {@link NativeProcess} takes. */
final class Arguments implements AutoCloseable {
  private final NativeProcess process;
  private final @Nullable Object[] given;
  private final Object[] values;
  private final List<StringArray> arrays = new ArrayList<>();

  /** {@code first}, if there is one, goes ahead of the others. */
  Arguments(NativeProcess process, @Nullable Cell first, @Nullable Object[] given) {
    this.process = process;
    this.given = given;
    values = new Object[given.length + (first == null ? 0 : 1)];
    if (first != null) {
      values[0] = first;
    }
  }

  Object[] values() {
    for (int i = 0; i < given.length; i++) {
      values[position(i)] = convert(given[i]);
    }
    return values;
  }

  private Object convert(@Nullable Object argument) {
    if (argument == null) {
      return 0L;
    } else if (argument instanceof Object[] texts) {
      return stringArray(texts);
    } else if (argument instanceof int[] array) {
      Cell cell = cell(array.length, Integer.BYTES);
      cell.buffer().asIntBuffer().put(array);
      return cell;
    } else if (argument instanceof long[] array) {
      Cell cell = cell(array.length, Long.BYTES);
      cell.buffer().asLongBuffer().put(array);
      return cell;
    } else if (argument instanceof float[] array) {
      Cell cell = cell(array.length, Float.BYTES);
      cell.buffer().asFloatBuffer().put(array);
      return cell;
    } else if (argument instanceof double[] array) {
      Cell cell = cell(array.length, Double.BYTES);
      cell.buffer().asDoubleBuffer().put(array);
      return cell;
    }
    return argument;
  }

  private static Cell cell(int count, int width) {
    if (count > Integer.MAX_VALUE / width) {
      throw new IllegalArgumentException("An array that is passed to C must be under 2 GiB.");
    }
    return new Cell(count * width);
  }

  private long stringArray(Object[] texts) {
    List<byte[]> encoded = new ArrayList<>();
    for (Object text : texts) {
      encoded.add(
          text instanceof byte[] bytes
              ? Arrays.copyOf(bytes, bytes.length + 1)
              : CStrings.of((String) text));
    }
    StringArray array = process.stringArray(encoded);
    arrays.add(array);
    return array.address();
  }

  /** Gives the arrays of numbers what C wrote. */
  void copyBack() {
    for (int i = 0; i < given.length; i++) {
      if (!(values[position(i)] instanceof Cell cell)) {
        continue;
      }
      if (given[i] instanceof int[] array) {
        cell.buffer().asIntBuffer().get(array);
      } else if (given[i] instanceof long[] array) {
        cell.buffer().asLongBuffer().get(array);
      } else if (given[i] instanceof float[] array) {
        cell.buffer().asFloatBuffer().get(array);
      } else if (given[i] instanceof double[] array) {
        cell.buffer().asDoubleBuffer().get(array);
      }
    }
  }

  private int position(int index) {
    return index + values.length - given.length;
  }

  @Override
  public void close() {
    for (StringArray array : arrays) {
      array.close();
    }
  }
}
