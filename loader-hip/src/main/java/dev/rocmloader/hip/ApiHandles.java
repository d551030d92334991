package dev.rocmloader.hip;

import dev.rocmloader.core.NativeHandle;
import dev.rocmloader.core.internal.binding.UserFunction;
import dev.rocmloader.hip.internal.launch.FittedShape;
import dev.rocmloader.hip.internal.launch.ForeignCalls;
import dev.rocmloader.hip.internal.launch.Handles;
import dev.rocmloader.hip.internal.memory.Region;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows the engine what is behind the handles among the arguments of a kernel or a C function. */
enum ApiHandles implements Handles.Typed, UserFunction.Surroundings {
  INSTANCE;

  @Override
  public @Nullable Object unwrap(@Nullable Object argument) {
    return argument instanceof GpuBuffer buffer ? buffer.region : argument;
  }

  static @Nullable Region buffer(NativeHandle handle) {
    return handle instanceof GpuBuffer buffer ? buffer.region : null;
  }

  @Override
  public long handle(NativeHandle argument) {
    return argument instanceof GpuBuffer buffer ? buffer.region.address : argument.handle();
  }

  @Override
  public void around(List<NativeHandle> arguments, Runnable call) {
    GpuStream stream = null;
    Device device = null;
    List<Region> buffers = new ArrayList<>();
    for (NativeHandle argument : arguments) {
      if (argument instanceof GpuBuffer buffer) {
        buffers.add(buffer.region);
        device = device != null ? device : buffer.device();
      } else if (argument instanceof GpuStream given && stream == null) {
        stream = given;
        device = given.device();
      }
    }
    if (device == null) {
      call.run();
    } else {
      ForeignCalls.call(
          stream == null ? null : stream.engine, buffers, device.defaultStream().engine, call);
    }
  }

  @Override
  public DeviceStream stream(Object stream) {
    return ((GpuStream) stream).engine;
  }

  @Override
  public FittedShape grid(Object grid) {
    return ((Grid) grid).fitted();
  }

  @Override
  public boolean isBuffer(Class<?> type) {
    return GpuBuffer.class.isAssignableFrom(type);
  }

  @Override
  public boolean isStream(Class<?> type) {
    return type == GpuStream.class;
  }

  @Override
  public boolean isGrid(Class<?> type) {
    return type == Grid.class;
  }
}
