package dev.rocmloader.hip.internal.launch;

import dev.rocmloader.hip.internal.memory.Access;
import dev.rocmloader.hip.internal.memory.Operands;
import dev.rocmloader.hip.internal.memory.Region;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hsa.internal.launch.ArgumentLayout;
import dev.rocmloader.hsa.internal.launch.Geometry;
import dev.rocmloader.hsa.internal.launch.Shape;
import org.jspecify.annotations.Nullable;

/** A launch with an argument block of its own. Running and changing it allocate nothing. */
public final class PreparedLaunch {
  /** The buffers, listed for what was then known of the kernel's parameters. */
  @SuppressWarnings("ArrayRecordComponent") // Only its identity is compared.
  private record Listing(Access[] accesses, Operands operands) {}

  private final LoadedKernel kernel;
  private final KernelArguments arguments;
  private final ArgumentLayout layout;
  private final ArgumentBlock block;
  private final @Nullable Region[] buffers;
  private @Nullable StructArguments structs;
  private Geometry geometry;

  /** Threads that share the launch may replace it, but only a setter changes it. */
  private Listing listing;

  PreparedLaunch(LoadedKernel kernel, Geometry geometry) {
    this.kernel = kernel;
    this.geometry = geometry;
    arguments = kernel.arguments;
    layout = kernel.layout;
    block = ArgumentBlock.allocate(arguments.size);
    buffers = new Region[layout.count()];
    listing = new Listing(arguments.types.accesses(), Operands.ofCode());
    arguments.link(block);
  }

  @SuppressWarnings("ArrayEquals") // A new array is what says that more is known.
  public void run(DeviceStream stream) {
    kernel.checkStream(stream);
    Access[] accesses = arguments.types.accesses();
    if (listing.accesses != accesses) {
      listing = new Listing(accesses, list(accesses, Operands.ofCode()));
    }
    try {
      kernel.submit(stream, geometry, block, listing.operands);
    } catch (IllegalStateException e) {
      checkBuffers();
      throw e;
    }
  }

  public void set(int index, @Nullable Object value) {
    if (value instanceof Record struct) {
      if (structs == null) {
        structs = new StructArguments(arguments);
      }
      structs.set(block.bytes(), index, struct);
      buffers[index] = null;
      list(listing.accesses, listing.operands);
    } else {
      replace(index, arguments.put(block.bytes(), index, value, (target, at) -> 0));
    }
  }

  public void setInt(int index, int value) {
    layout.putInt(block.bytes(), index, value);
    arguments.types.sawInteger(index);
  }

  public void setFloat(int index, float value) {
    layout.putFloat(block.bytes(), index, value);
    arguments.types.sawFloating(index);
  }

  public void setLong(int index, long value) {
    layout.putLong(block.bytes(), index, value);
    arguments.types.sawInteger(index);
    replace(index, null);
  }

  public void setDouble(int index, double value) {
    layout.putDouble(block.bytes(), index, value);
    arguments.types.sawFloating(index);
    replace(index, null);
  }

  public void setShape(Shape shape) {
    geometry = kernel.fit(shape);
  }

  private void replace(int index, @Nullable Region buffer) {
    if (buffers[index] != buffer || structs != null) {
      buffers[index] = buffer;
      if (structs != null) {
        structs.buffers(index).clear();
      }
      list(listing.accesses, listing.operands);
    }
  }

  private Operands list(Access[] accesses, Operands into) {
    into.clear();
    for (int index = 0; index < buffers.length; index++) {
      Region buffer = buffers[index];
      if (buffer != null) {
        into.add(buffer, accesses[index]);
      }
      for (int i = 0; structs != null && i < structs.buffers(index).size(); i++) {
        into.add(structs.buffers(index).get(i), Access.WRITE);
      }
    }
    return into;
  }

  /** Names the argument, if a closed buffer is why the launch was refused. */
  private void checkBuffers() {
    for (int index = 0; index < buffers.length; index++) {
      Region buffer = buffers[index];
      if (buffer != null) {
        arguments.usable(index, buffer);
      } else if (structs != null) {
        for (Region inStruct : structs.buffers(index)) {
          arguments.usable(index, inStruct);
        }
      }
    }
  }
}
