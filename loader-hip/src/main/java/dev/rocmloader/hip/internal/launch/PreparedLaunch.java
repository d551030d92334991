package dev.rocmloader.hip.internal.launch;

import dev.rocmloader.core.NativeHandle;
import dev.rocmloader.hip.internal.memory.Access;
import dev.rocmloader.hip.internal.memory.Operands;
import dev.rocmloader.hip.internal.memory.Region;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hsa.internal.launch.ArgumentLayout;
import dev.rocmloader.hsa.internal.launch.Geometry;
import dev.rocmloader.hsa.internal.launch.Shape;
import dev.rocmloader.hsa.internal.struct.Primitive;
import dev.rocmloader.hsa.internal.struct.Struct;
import dev.rocmloader.hsa.internal.struct.TypeLayout;
import dev.rocmloader.target.internal.types.SourceType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A launch with an argument block of its own. Running and changing it allocate nothing. */
public final class PreparedLaunch {
  /** The buffers of one argument, with what the kernel may do to each. */
  private static final class Uses {
    final List<Region> buffers = new ArrayList<>();
    final List<Access> accesses = new ArrayList<>();

    /** The type that each had when it was checked, and where its pointer is. */
    final List<@Nullable SourceType> elements = new ArrayList<>();

    int[] places = new int[1];

    void add(Region buffer, Access access, int at) {
      if (buffers.size() == places.length) {
        places = Arrays.copyOf(places, 2 * places.length);
      }
      places[buffers.size()] = at;
      buffers.add(buffer);
      accesses.add(access);
      elements.add(buffer.elements());
    }

    void clear() {
      buffers.clear();
      accesses.clear();
      elements.clear();
    }
  }

  private final LoadedKernel kernel;
  private final KernelArguments arguments;
  private final ArgumentLayout layout;
  private final ArgumentBlock block;
  private final Uses[] uses;
  private final Operands operands = Operands.ofCode();
  private final TypeLayout.Addresses inRecord = this::addressOf;
  private Geometry geometry;

  // An argument goes here first, so that a record that is refused halfway changes nothing.
  private @Nullable ByteBuffer draft;
  private Uses found = new Uses();
  private int current;

  PreparedLaunch(LoadedKernel kernel, Geometry geometry) {
    this.kernel = kernel;
    this.geometry = geometry;
    arguments = kernel.arguments;
    layout = kernel.layout;
    block = ArgumentBlock.allocate(layout.size);
    uses = new Uses[layout.count()];
    Arrays.setAll(uses, index -> new Uses());
    arguments.link(block);
  }

  public void run(DeviceStream stream) {
    kernel.checkStream(stream);
    checkChangedTypes();
    try {
      kernel.submit(stream, geometry, block, operands);
    } catch (IllegalStateException e) {
      // Names the argument, if a closed buffer is why the launch was refused.
      for (int index = 0; index < uses.length; index++) {
        for (Region buffer : uses[index].buffers) {
          arguments.checkUsable(index, buffer);
        }
      }
      throw e;
    }
  }

  /** A copy may have given a buffer another type since it was set. */
  @SuppressWarnings("ReferenceEquality") // An equal type is only checked once more.
  private void checkChangedTypes() {
    for (int index = 0; index < uses.length; index++) {
      Uses each = uses[index];
      for (int i = 0; i < each.buffers.size(); i++) {
        SourceType now = each.buffers.get(i).elements();
        if (now != each.elements.get(i)) {
          layout.checkPointer(index, each.places[i], now);
          each.elements.set(i, now);
        }
      }
    }
  }

  public void set(int index, @Nullable Object value) {
    found.clear();
    Region buffer = arguments.buffer(value);
    if (buffer != null) {
      found.add(buffer, arguments.put(block.bytes(), index, buffer), layout.offset(index));
    } else if (value instanceof Record) {
      if (draft == null) {
        draft = ByteBuffer.allocate(layout.size).order(ByteOrder.nativeOrder());
      }
      current = index;
      layout.put(draft, index, value, inRecord);
      int offset = layout.offset(index);
      block.bytes().put(offset, draft, offset, Struct.of(value.getClass()).size());
    } else {
      layout.put(block.bytes(), index, value, inRecord);
    }
    Uses old = uses[index];
    uses[index] = found;
    found = old;
    if (!old.buffers.equals(uses[index].buffers) || !old.accesses.equals(uses[index].accesses)) {
      list();
    }
  }

  public void set(int index, Primitive type, long bits) {
    layout.put(block.bytes(), index, type, bits);
    if (!uses[index].buffers.isEmpty()) {
      uses[index].clear();
      list();
    }
  }

  public void setShape(Shape shape) {
    geometry = kernel.fit(shape);
  }

  private long addressOf(NativeHandle target, int at) {
    Region buffer = arguments.buffer(target);
    if (buffer == null) {
      return target.handle();
    }
    found.add(buffer, arguments.check(current, at, buffer), at);
    return buffer.address;
  }

  private void list() {
    operands.clear();
    for (Uses each : uses) {
      for (int i = 0; i < each.buffers.size(); i++) {
        operands.add(each.buffers.get(i), each.accesses.get(i));
      }
    }
  }
}
