package dev.rocmloader.hip.internal.graph;

import java.util.function.LongConsumer;

/** One thing that a capture has recorded. A lane is a stream, numbered from 0 as they joined. */
sealed interface Step {
  int lane();

  /** A launch, fill or copy, which takes a stream of the runtime. */
  record Work(int lane, LongConsumer enqueue) implements Step {}

  /** The lane has reached a mark. */
  record Signal(int lane, int mark) implements Step {}

  /** The lane waits for a mark. */
  record Wait(int lane, int mark) implements Step {}
}
