package dev.rocmloader.emulator.internal.races;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Searches one wave's {@link Knowledge}, no further than each question needs. */
final class Recall {
  private static final int MOST_WAVES = 32;

  /** How far a block is known to have come. */
  private static final class Progress {
    int barriers;
    int fences;
    int orderedUpTo = -1;

    /** For each wave, one more than the signals of its latest known moment. */
    final int[] signals = new int[MOST_WAVES];
  }

  private final Set<Knowledge> seen = new HashSet<>();
  private final Deque<Knowledge> ahead = new ArrayDeque<>();
  private final Map<Long, Progress> blocks = new HashMap<>();
  private boolean everything;

  /** Whether a moment came before, and if {@code fenced}, had a fence after it. */
  boolean knows(Knowledge known, Moment wanted, boolean fenced) {
    if (seen.add(known)) {
      ahead.addFirst(known);
    }
    while (!everything && !isCovered(wanted, fenced)) {
      Knowledge next = ahead.poll();
      if (next == null) {
        return false;
      }
      visit(next);
    }
    return true;
  }

  private boolean isCovered(Moment wanted, boolean fenced) {
    Progress block = blocks.get(wanted.block());
    return block != null
        && (block.barriers > wanted.barriers()
            || block.orderedUpTo >= wanted.barriers()
            || block.signals[wanted.wave()] > wanted.signals())
        && (!fenced || block.fences > wanted.fences());
  }

  private void visit(Knowledge node) {
    everything |= node.isEverything();
    add(node.left);
    add(node.right);
    Moment moment = node.moment;
    if (moment != null) {
      add(moment.known());
      Progress block = blocks.computeIfAbsent(moment.block(), unused -> new Progress());
      block.barriers = Math.max(block.barriers, moment.barriers());
      block.fences = Math.max(block.fences, moment.fences());
      block.orderedUpTo = Math.max(block.orderedUpTo, moment.ordered() ? moment.barriers() : -1);
      block.signals[moment.wave()] = Math.max(block.signals[moment.wave()], moment.signals() + 1);
    }
  }

  private void add(@Nullable Knowledge node) {
    if (node != null && seen.add(node)) {
      ahead.add(node);
    }
  }
}
