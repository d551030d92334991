package dev.rocmloader.hip.internal.timeline;

import dev.rocmloader.hsa.internal.launch.FaultLog;
import dev.rocmloader.hsa.internal.launch.KernelFaults;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** What a stream's work depends on, so that an emulated kernel's fault reaches that work alone. */
final class Ancestry {
  /** From one position on, the stream follows another up to a second. */
  private record Edge(long from, Timeline other, long upTo) {}

  private final KernelFaults faults;
  private final List<Edge> edges = new CopyOnWriteArrayList<>();

  Ancestry(KernelFaults faults) {
    this.faults = faults;
  }

  /** Under the stream's lock. */
  void note(long from, Timeline other, long upTo) {
    if (faults.arePossible()
        && edges.stream().noneMatch(edge -> edge.other == other && edge.upTo >= upTo)) {
      edges.add(new Edge(from, other, upTo));
      // This comes first, as a fault is logged before its kernel counts as ended.
      List<Edge> ended = edges.stream().filter(edge -> edge.other.hasReached(edge.upTo)).toList();
      if (!ended.isEmpty() && !faults.arePending()) {
        edges.removeAll(ended);
      }
    }
  }

  /** Whether a wait for a position of a stream covers a fault. */
  static boolean covers(Timeline timeline, long position, FaultLog.Entry fault) {
    // The default stream is ordered with all others. Another library's kernel may be on any.
    if (fault.here()
        && (timeline.isDefault
            || fault.stream() == 0
            || fault.stream() == timeline.device.defaultStream)) {
      return true;
    }
    Map<Timeline, Long> visited = new HashMap<>();
    Deque<Edge> left = new ArrayDeque<>(List.of(new Edge(0, timeline, position)));
    for (Edge next = left.poll(); next != null; next = left.poll()) {
      long upTo = next.upTo;
      if (next.other.id == fault.stream() && upTo >= fault.position()) {
        return true;
      } else if (visited.getOrDefault(next.other, -1L) < upTo) {
        visited.put(next.other, upTo);
        next.other.ancestry.edges.stream().filter(edge -> edge.from <= upTo).forEach(left::add);
      }
    }
    return false;
  }
}
