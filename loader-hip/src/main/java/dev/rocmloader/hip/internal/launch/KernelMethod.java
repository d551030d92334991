package dev.rocmloader.hip.internal.launch;

import dev.rocmloader.core.internal.classes.Callee;
import dev.rocmloader.core.internal.classes.UserInterface;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hsa.internal.launch.ArgumentLayout;
import dev.rocmloader.hsa.internal.launch.SegmentBytes;
import dev.rocmloader.hsa.internal.struct.Primitive;
import dev.rocmloader.hsa.internal.struct.Struct;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A method of a user's interface, checked against the kernel that it launches. */
public final class KernelMethod implements Callee {
  final LoadedKernel kernel;
  final Handles.Typed handles;

  /** The place of the grid among the method's parameters. The kernel's arguments follow it. */
  final int grid;

  /** For each of the kernel's parameters that takes a primitive. */
  final @Nullable Primitive[] scalars;

  private final DeviceStream defaultStream;

  private KernelMethod(
      Method method, LoadedKernel found, DeviceStream stream, Handles.Typed handles) {
    this.handles = handles;
    defaultStream = stream;
    Class<?>[] types = method.getParameterTypes();
    grid = types.length > 0 && handles.isStream(types[0]) ? 1 : 0;
    if (method.getReturnType() != void.class
        || grid == types.length
        || !handles.isGrid(types[grid])) {
      throw new IllegalArgumentException(
          "A kernel's method returns void, and starts with a Grid, or a GpuStream and a Grid.");
    }
    kernel = found.with(found.layout.forClasses(Arrays.copyOfRange(types, grid + 1, types.length)));
    scalars = new Primitive[kernel.layout.count()];
    for (int i = 0; i < scalars.length; i++) {
      scalars[i] = Primitive.of(types[grid + 1 + i]);
      check(i, types[grid + 1 + i]);
    }
  }

  /** Implements an interface, each of whose methods launches one of these kernels. */
  public static <T> T bind(
      Class<T> api,
      Function<String, LoadedKernel> kernels,
      DeviceStream stream,
      Handles.Typed handles) {
    return UserInterface.implement(
        api,
        method -> {
          try {
            LoadedKernel kernel = kernels.apply(UserInterface.symbol(method));
            return new KernelMethod(method, kernel, stream, handles);
          } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                "Cannot bind " + UserInterface.name(method) + ". " + e.getMessage(), e);
          }
        });
  }

  private void check(int index, Class<?> type) {
    ArgumentLayout layout = kernel.layout;
    Primitive scalar = scalars[index];
    if (scalar != null) {
      layout.convertedTo(index, scalar);
    } else if (handles.isBuffer(type)) {
      layout.pointerOffset(index, "a " + type.getSimpleName());
    } else if (type.isRecord()) {
      layout.structOffset(index, Struct.of(type));
    } else if (type != ByteBuffer.class && !SegmentBytes.isSegment(type)) {
      throw layout.unsupported(index, type);
    }
  }

  @Override
  public Call begin(@Nullable Object first) {
    DeviceStream stream =
        grid == 0 ? defaultStream : handles.stream(Objects.requireNonNull(first, "stream"));
    return LaunchCall.begin(kernel, stream, this);
  }
}
