package dev.rocmloader.hsa.internal.lifetime;

import dev.rocmloader.hsa.internal.launch.KernelFaults;

/** How far a queue has come. */
public interface QueueProgress {
  /** The {@code hsa_agent_t} that it is on. */
  long agentHandle();

  KernelFaults faults();

  /** The point after the commands so far. */
  Mark mark();

  /** Catches up with the GPU. */
  void advance();

  /** Whether none of so many commands can still run, as of the last {@link #advance}. */
  boolean hasPassed(long commands);

  /** Throws if the queue has failed short of so many commands. */
  void checkReachable(long commands);

  /** The point after a number of commands. */
  record Mark(QueueProgress queue, long commands) {
    public boolean isPast() {
      return queue.hasPassed(commands);
    }

    /** Waits for it, and throws as a wait for the queue would. An interrupt is kept for later. */
    void await() {
      KernelFaults.Wait wait = queue.faults().begin();
      Polling.until(
          () -> {
            if (!isPast()) {
              queue.checkReachable(commands);
            }
            return isPast();
          });
      queue.faults().throwAny(wait, KernelFaults.DEVICE);
    }
  }
}
