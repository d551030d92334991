package dev.rocmloader.hip.internal.copy;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.hip.internal.memory.JavaMemory;
import dev.rocmloader.hip.internal.threads.Background;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * Stages one chunk in slices, and sends those that are ready while the rest is staged. One core
 * copies at a third of the link's rate, so background threads take slices too if they come in time.
 */
final class SlicedUpload {
  private static final int SLICE = 128 << 10;
  private static final int HELPERS = Runtime.getRuntime().availableProcessors() < 8 ? 1 : 2;

  /** Below this, waking a background thread takes longer than it saves. */
  private static final int SMALLEST = 512 << 10;

  private static final int UNSTAGED = 0;
  private static final int STAGED = 1;
  private static final int FAILED = 2;

  private final Transfer.Part part;
  private final AtomicInteger next = new AtomicInteger();
  private final AtomicIntegerArray states;

  SlicedUpload(Transfer.Part part) {
    this.part = part;
    states = new AtomicIntegerArray((part.size + SLICE - 1) / SLICE);
  }

  /** A slice must hold whole elements. */
  static boolean suits(JavaMemory data) {
    return data.size() >= SMALLEST && SLICE % data.elementSize() == 0;
  }

  @SuppressWarnings("ThreadPriorityCheck") // It yields, as parking takes longer than a slice.
  void run() {
    try {
      askForHelp();
      for (int sent = 0; sent < states.length(); ) {
        if (!stageNext() && states.get(sent) == UNSTAGED) {
          Thread.yield();
        }
        sent = sendReady(sent);
      }
    } finally {
      // No background thread may touch the data or the staging memory after the return.
      int taken = Math.min(next.getAndSet(states.length()), states.length());
      for (int slice = 0; slice < taken; slice++) {
        while (states.get(slice) == UNSTAGED) {
          Thread.yield();
        }
      }
    }
  }

  private void askForHelp() {
    try {
      for (int i = 0; i < HELPERS; i++) {
        Background.FEW.execute(this::help);
      }
    } catch (UnavailableException noThread) {
      // With no thread to help, the caller stages every slice.
    }
  }

  private int sendReady(int first) {
    int end = first;
    for (; end < states.length() && states.get(end) != UNSTAGED; end++) {
      if (states.get(end) == FAILED) {
        stage(end);
      }
    }
    if (end > first) {
      part.enterAndSend(first * SLICE, Math.min(end * SLICE, part.size) - first * SLICE);
    }
    return end;
  }

  private void help() {
    try {
      boolean more = true;
      while (more) {
        more = stageNext();
      }
    } catch (RuntimeException e) {
      // As from a confined arena. The caller stages that slice again, and may then throw.
    }
  }

  private boolean stageNext() {
    int slice = next.get() < states.length() ? next.getAndIncrement() : states.length();
    if (slice >= states.length()) {
      return false;
    }
    int state = FAILED;
    try {
      stage(slice);
      state = STAGED;
    } finally {
      states.set(slice, state);
    }
    return true;
  }

  private void stage(int slice) {
    part.stageSlice(slice * SLICE, Math.min(SLICE, part.size - slice * SLICE));
  }
}
