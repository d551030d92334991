package dev.rocmloader.hip.internal.launch;

import dev.rocmloader.hip.internal.memory.Region;
import dev.rocmloader.hip.internal.struct.Struct;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** The records among a prepared launch's arguments, and the buffers that they point to. */
final class StructArguments {
  private final ArgumentLayout layout;
  private final List<List<Region>> buffers = new ArrayList<>();

  /** A record goes here first, so that one that is refused halfway changes nothing. */
  private final ByteBuffer draft;

  private List<Region> found = new ArrayList<>();
  private final StructWriter writer = new StructWriter(buffer -> found.add(buffer));

  StructArguments(ArgumentLayout layout) {
    this.layout = layout;
    draft = ByteBuffer.allocate(layout.size).order(ByteOrder.nativeOrder());
    for (int i = 0; i < layout.count(); i++) {
      buffers.add(new ArrayList<>());
    }
  }

  void set(ByteBuffer block, int index, Record value) {
    found.clear();
    writer.write(layout, draft, index, value);
    int offset = layout.offset(index);
    block.put(offset, draft, offset, Struct.of(value.getClass()).size());
    found = buffers.set(index, found);
  }

  List<Region> buffers(int index) {
    return buffers.get(index);
  }
}
