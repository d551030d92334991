package dev.rocmloader.hip.internal.launch;

import dev.rocmloader.core.NativeHandle;
import dev.rocmloader.hip.internal.memory.Region;
import dev.rocmloader.hip.internal.stream.OpenDevice;
import dev.rocmloader.hsa.internal.launch.ArgumentLayout;
import dev.rocmloader.hsa.internal.launch.KernelFacts.Parameter;
import dev.rocmloader.hsa.internal.struct.TypeLayout;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A kernel's arguments as a launch takes them: a pointer to each, then the values. */
final class KernelArguments {
  /** The bytes that a block needs. */
  final int size;

  final ArgumentLayout layout;
  final TypeCheck types;
  private final Handles handles;
  private final OpenDevice device;
  private final int[] offsets;

  KernelArguments(
      String kernel,
      OpenDevice device,
      List<Parameter> parameters,
      TypeCheck.Declaration declaration,
      Handles handles) {
    this.handles = handles;
    this.device = device;
    offsets = new int[parameters.size()];
    int end = offsets.length * Long.BYTES;
    for (int i = 0; i < offsets.length; i++) {
      offsets[i] = (end + 15) & -16;
      end = offsets[i] + parameters.get(i).size();
    }
    size = end;
    layout = new ArgumentLayout(kernel, parameters, offsets);
    types = new TypeCheck(declaration, layout.takesPointer, layout::name);
  }

  /** Writes the pointers. */
  void link(ArgumentBlock block) {
    block.link(offsets);
  }

  /** Checks and writes one argument. Returns it if it is a buffer, which the launch must order. */
  @Nullable Region put(
      ByteBuffer block, int index, @Nullable Object value, TypeLayout.Addresses inRecord) {
    if (handles.unwrap(value) instanceof Region buffer) {
      block.putLong(layout.pointerOffset(index, "a buffer"), buffer.address);
      return usable(index, buffer);
    }
    layout.put(block, index, value, inRecord);
    types.saw(index, value);
    return null;
  }

  /** The memory of a handle in a record, or null if it is another library's. */
  @Nullable Region buffer(int index, NativeHandle handle) {
    return handles.unwrap(handle) instanceof Region buffer ? usable(index, buffer) : null;
  }

  Region usable(int index, Region buffer) {
    if (buffer.isClosed()) {
      throw new IllegalStateException(layout.name(index) + " is a closed buffer.");
    } else if (!device.reaches(buffer.device())) {
      throw new IllegalArgumentException(
          "%s is a buffer of device %d, but the kernel is on device %d. Copy it, or use Device.enablePeerAccess."
              .formatted(layout.name(index), buffer.device().ordinal(), device.ordinal()));
    }
    return buffer;
  }
}
