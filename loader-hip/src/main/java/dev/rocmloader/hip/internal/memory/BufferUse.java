package dev.rocmloader.hip.internal.memory;

import dev.rocmloader.hip.internal.timeline.Lane;
import java.util.List;
import java.util.Map;

/** A buffer, and what some work does to it. */
public record BufferUse(Region buffer, Access access) {
  /** Notes the use on a lane of a capture, which orders it as it is asked to. */
  public <L extends Lane<L>> void claimIn(Map<Object, AccessLog<L>> logs, L lane) {
    if (buffer.ordered) {
      logs.computeIfAbsent(buffer.identity(), unused -> new AccessLog<>(0, Long.MAX_VALUE))
          .claim(lane, buffer.address, buffer.address + buffer.size, access != Access.READ);
    }
  }

  /** What is equal for two uses of which either can stand for both. */
  public Object key() {
    return List.of(
        buffer.allocation, buffer.lifetime, buffer.address, buffer.size, buffer.ordered, access);
  }
}
