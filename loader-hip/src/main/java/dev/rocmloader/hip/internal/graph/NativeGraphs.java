package dev.rocmloader.hip.internal.graph;

import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.graph.Dependencies.Node;
import dev.rocmloader.hip.internal.memory.Uncapturable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;

/**
 * Builds the runtime's graphs from nodes. It captures one stream, and says before each piece what
 * that follows. HIP never sees an event here: it recurses without end over streams that wait for
 * each other.
 */
final class NativeGraphs {
  /** HIP's time to instantiate a graph grows faster than its size, so a long one is cut up. */
  private static final int MOST_NODES = 1024;

  private final Driver driver;
  private final List<Node> nodes;
  private final long stream;

  /** The runtime's nodes that each of ours ends in. */
  private final long[][] ends;

  private long graph;

  NativeGraphs(Driver driver, List<Node> nodes, long stream) {
    this.driver = driver;
    this.nodes = nodes;
    this.stream = stream;
    ends = new long[nodes.size()][];
  }

  /**
   * Returns what enqueues the whole, in order: executable graphs, and the work that they cannot
   * hold.
   *
   * @param executables gets each graph as it is made
   */
  List<LongConsumer> instantiateInto(List<Long> executables) {
    List<LongConsumer> parts = new ArrayList<>();
    for (int first = 0, end; first < nodes.size(); first = end) {
      end = first;
      while (end < Math.min(first + MOST_NODES, nodes.size())
          && !(nodes.get(end).enqueue() instanceof Uncapturable)) {
        end++;
      }
      if (end == first) {
        parts.add(nodes.get(end++).enqueue());
      } else {
        long executable = instantiate(first, end);
        executables.add(executable);
        parts.add(launcher(driver, executable));
      }
    }
    return parts;
  }

  private static LongConsumer launcher(Driver driver, long executable) {
    return handle -> driver.launchExecutable(executable, handle);
  }

  private long instantiate(int from, int to) {
    try {
      capture(from, to);
      return driver.instantiate(graph);
    } finally {
      if (graph != 0) {
        driver.destroyGraph(graph);
        graph = 0;
      }
    }
  }

  private void capture(int from, int to) {
    driver.beginCapture(stream);
    try {
      Set<Integer> last = new LinkedHashSet<>();
      for (int index = from; index < to; index++) {
        Node node = nodes.get(index);
        Collection<Integer> after = driver.runsBranches() ? node.after() : List.copyOf(last);
        follow(after, from);
        node.enqueue().accept(stream);
        ends[index] = driver.captureFrontier(stream);
        after.forEach(last::remove);
        last.add(index);
      }
      follow(last, from); // A capture cannot end with a branch left open.
    } catch (RuntimeException | Error e) {
      try {
        graph = driver.endCapture(stream);
      } catch (GpuException spoilt) {
        e.addSuppressed(spoilt);
      }
      throw e;
    }
    graph = driver.endCapture(stream);
  }

  /** Nodes before {@code from} are in earlier graphs, which end before this one starts. */
  private void follow(Collection<Integer> earlier, int from) {
    driver.setCaptureFrontier(
        stream,
        earlier.stream()
            .filter(index -> index >= from)
            .flatMapToLong(index -> Arrays.stream(ends[index]))
            .distinct()
            .toArray());
  }
}
