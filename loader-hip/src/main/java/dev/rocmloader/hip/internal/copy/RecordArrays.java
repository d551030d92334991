package dev.rocmloader.hip.internal.copy;

import dev.rocmloader.core.NativeHandle;
import dev.rocmloader.hip.internal.memory.JavaMemory;
import dev.rocmloader.hip.internal.memory.Region;
import dev.rocmloader.hsa.internal.struct.Struct;
import dev.rocmloader.hsa.internal.struct.TypeLayout;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An array of records as one side of a copy. */
public final class RecordArrays {
  private RecordArrays() {}

  /** {@code buffers} gives the memory of a handle that is a buffer, and null for any other. */
  public static JavaMemory view(Record[] array, Function<NativeHandle, @Nullable Region> buffers) {
    Struct struct = Struct.of(array.getClass().getComponentType());
    int size = struct.size();
    byte[] padding = new byte[size];
    TypeLayout.Addresses addresses =
        (target, at) -> {
          Region buffer = buffers.apply(target);
          return buffer != null ? buffer.publish() : target.handle();
        };
    return JavaMemory.converted(
        array.length,
        struct.type(),
        (staging, index, count) -> {
          for (int i = 0; i < count; i++) {
            struct.write(staging.put(i * size, padding), i * size, array[index + i], addresses);
          }
        },
        (staging, index, count) -> {
          String handle = struct.handleMember();
          if (handle != null) {
            throw new IllegalArgumentException(
                "Cannot download " + handle + ", as an address is no buffer. Make it a long.");
          }
          for (int i = 0; i < count; i++) {
            array[index + i] = (Record) struct.read(staging, i * size);
          }
        },
        (offset, bytes) ->
            struct.handleMember() == null
                ? Map.of()
                : pointers(array, (int) (offset / size), (int) (bytes / size), buffers));
  }

  private static Map<Long, Region> pointers(
      Record[] array, int first, int count, Function<NativeHandle, @Nullable Region> buffers) {
    Struct struct = Struct.of(array.getClass().getComponentType());
    ByteBuffer unused = ByteBuffer.allocate(struct.size());
    Map<Long, Region> found = new HashMap<>();
    for (int i = 0; i < count; i++) {
      long start = (long) i * struct.size();
      struct.write(
          unused,
          0,
          array[first + i],
          (target, at) -> {
            found.compute(start + at, (offset, none) -> buffers.apply(target));
            return 0;
          });
    }
    return found;
  }
}
