package dev.rocmloader.hip.internal.graph;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/**
 * Works out which earlier pieces of a recording each piece follows.
 *
 * <p>Lanes share a fixed number of chains, whose pieces run in the order of recording. So all that
 * a lane has waited for is one piece of each chain, its clock, and a step takes constant time.
 */
final class Dependencies {
  /** More than a device has hardware queues. */
  static final int CHAINS = 16;

  private static final int NONE = -1;

  /**
   * A piece of work.
   *
   * @param after the indices of earlier nodes, none of which follows from the others
   */
  record Node(LongConsumer enqueue, List<Integer> after) {}

  private final List<Node> nodes = new ArrayList<>();
  private final int[] start = IntStream.generate(() -> NONE).limit(CHAINS).toArray();

  // Clocks are shared, so none is changed once it is stored.
  private final List<int[]> nodeClocks = new ArrayList<>();
  private final Map<Integer, int[]> laneClocks = new HashMap<>();
  private final Map<Integer, int[]> markClocks = new HashMap<>();
  private final int[][] chainClocks = new int[CHAINS][];

  private Dependencies() {
    Arrays.fill(chainClocks, start);
  }

  static List<Node> of(List<Step> steps) {
    Dependencies found = new Dependencies();
    steps.forEach(found::take);
    return found.nodes;
  }

  private void take(Step step) {
    int[] clock = laneClocks.getOrDefault(step.lane(), start);
    if (step instanceof Step.Signal signal) {
      markClocks.put(signal.mark(), clock);
    } else if (step instanceof Step.Wait wait) {
      laneClocks.put(step.lane(), later(clock, markClocks.getOrDefault(wait.mark(), start)));
    } else if (step instanceof Step.Work work) {
      int chain = step.lane() % CHAINS;
      int[] next = later(clock, chainClocks[chain]);
      nodes.add(new Node(work.enqueue(), newest(next)));
      next[chain] = nodeClocks.size();
      nodeClocks.add(next);
      chainClocks[chain] = next;
      laneClocks.put(step.lane(), next);
    }
  }

  private static int[] later(int[] first, int[] second) {
    int[] both = new int[CHAINS];
    Arrays.setAll(both, chain -> Math.max(first[chain], second[chain]));
    return both;
  }

  /** The nodes of a clock that none of its other nodes follows. */
  private List<Integer> newest(int[] clock) {
    List<Integer> newest = new ArrayList<>();
    for (int chain = 0; chain < CHAINS; chain++) {
      boolean needed = clock[chain] != NONE;
      for (int other = 0; needed && other < CHAINS; other++) {
        needed =
            other == chain
                || clock[other] == NONE
                || nodeClocks.get(clock[other])[chain] < clock[chain];
      }
      if (needed) {
        newest.add(clock[chain]);
      }
    }
    return newest;
  }
}
