package dev.rocmloader.hip.internal.launch;

import dev.rocmloader.hip.internal.memory.Access;
import dev.rocmloader.hip.internal.memory.Region;
import dev.rocmloader.hip.internal.stream.OpenDevice;
import dev.rocmloader.hsa.internal.launch.ArgumentLayout;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A kernel's arguments as a launch takes them: a pointer to each, then the values. */
final class KernelArguments {
  final ArgumentLayout layout;
  private final Handles handles;
  private final OpenDevice device;

  KernelArguments(ArgumentLayout layout, OpenDevice device, Handles handles) {
    this.layout = layout;
    this.handles = handles;
    this.device = device;
  }

  /** Writes the pointers. */
  void link(ArgumentBlock block) {
    block.link(layout.places);
  }

  /** The memory of an argument or of a handle in a record; null if it is no buffer of ours. */
  @Nullable Region buffer(@Nullable Object value) {
    return handles.unwrap(value) instanceof Region buffer ? buffer : null;
  }

  /** Checks and writes a buffer, and returns what the kernel may do to it. */
  Access put(ByteBuffer block, int index, Region buffer) {
    int at = layout.pointerOffset(index, "a buffer");
    Access access = check(index, at, buffer);
    block.putLong(at, buffer.address);
    return access;
  }

  /** The same for a buffer that its record will write at some place. */
  Access check(int index, int at, Region buffer) {
    checkUsable(index, buffer);
    return layout.checkPointer(index, at, buffer.elements()) ? Access.READ : Access.WRITE;
  }

  void checkUsable(int index, Region buffer) {
    if (buffer.isClosed()) {
      throw new IllegalStateException(layout.name(index) + " is a closed buffer.");
    } else if (!device.reaches(buffer.device())) {
      throw new IllegalArgumentException(
          "%s is a buffer of device %d, but the kernel is on device %d. Copy it, or use Device.enablePeerAccess."
              .formatted(layout.name(index), buffer.device().ordinal(), device.ordinal()));
    }
  }
}
