package dev.rocmloader.hip.internal.launch;

import dev.rocmloader.core.NativeHandle;
import dev.rocmloader.hip.internal.memory.Region;
import dev.rocmloader.hsa.internal.struct.Struct;
import dev.rocmloader.hsa.internal.struct.TypeLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** The records among a prepared launch's arguments, and the buffers that they point to. */
final class StructArguments implements TypeLayout.Addresses {
  private final KernelArguments arguments;
  private final List<List<Region>> buffers = new ArrayList<>();

  /** A record goes here first, so that one that is refused halfway changes nothing. */
  private final ByteBuffer draft;

  private List<Region> found = new ArrayList<>();
  private int current;

  StructArguments(KernelArguments arguments) {
    this.arguments = arguments;
    draft = ByteBuffer.allocate(arguments.size).order(ByteOrder.nativeOrder());
    for (int i = 0; i < arguments.layout.count(); i++) {
      buffers.add(new ArrayList<>());
    }
  }

  void set(ByteBuffer block, int index, Record value) {
    found.clear();
    current = index;
    arguments.layout.put(draft, index, value, this);
    int offset = arguments.layout.offset(index);
    block.put(offset, draft, offset, Struct.of(value.getClass()).size());
    found = buffers.set(index, found);
  }

  @Override
  public long of(NativeHandle target, int at) {
    Region buffer = arguments.buffer(current, target);
    if (buffer == null) {
      return target.handle();
    }
    found.add(buffer);
    return buffer.address;
  }

  List<Region> buffers(int index) {
    return buffers.get(index);
  }
}
