package dev.rocmloader.hsa;

import dev.rocmloader.hsa.internal.launch.ArgumentLayout;
import dev.rocmloader.hsa.internal.work.WorkQueue;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Commands that one GPU does in order. Each starts when the one before has ended, and sees what
 * that wrote. Any thread may add to a queue.
 *
 * <p>A method that adds a command returns at once, unless the queue is full. It then waits for
 * room, up to the limit of {@link Agent#newQueue(int, Duration)}. If it throws, nothing was added.
 * Once a queue has failed, all its methods but {@link #agent} and {@link #close} throw {@link
 * HsaException}.
 */
public final class HsaQueue implements AutoCloseable {
  private final Agent agent;
  private final WorkQueue queue;

  HsaQueue(Agent agent, int depth, Duration limitWhenFull) {
    this.agent = agent;
    queue = new WorkQueue(agent.open(), depth, limitWhenFull);
  }

  /** Returns the GPU that does the commands. */
  public Agent agent() {
    return agent;
  }

  /**
   * Adds a run of a kernel. An empty grid is checked as any other, and adds nothing.
   *
   * @param arguments an {@link HsaBuffer} or null for a pointer, a primitive that Java would
   *     convert for a number, and a record or a little-endian {@link ByteBuffer} for a struct.
   *     Hidden arguments are filled in.
   * @throws IllegalArgumentException if the grid or an argument does not fit the kernel, or this
   *     GPU cannot reach the kernel or a buffer
   */
  public void dispatch(HsaKernel kernel, HsaGrid grid, @Nullable Object @Nullable ... arguments)
      throws InterruptedException, TimeoutException {
    queue.dispatch(
        kernel.loaded,
        grid.shape,
        grid.stack,
        ArgumentLayout.values(arguments),
        handle -> handle instanceof HsaBuffer buffer ? buffer.region : null);
  }

  /** Adds a command that holds the later ones back until a signal's value is exactly 0. */
  public void waitFor(HsaSignal signal) throws InterruptedException, TimeoutException {
    queue.waitFor(signal.signal);
  }

  /** Adds a command that takes 1 from a signal's value. */
  public void decrement(HsaSignal signal) throws InterruptedException, TimeoutException {
    queue.decrement(signal.signal);
  }

  /** Returns how many commands have yet to end. This is no wait, so it does not report faults. */
  public int pending() {
    return queue.pending();
  }

  /**
   * Waits until the commands so far have ended. They go on after a timeout or an interrupt.
   *
   * @throws HsaException if the queue has failed, or a kernel on its agent had a fault
   */
  public void await(Duration limit) throws InterruptedException, TimeoutException {
    queue.await(limit);
  }

  /** Returns at once, and ends the queue after its commands. Closing again does nothing. */
  @Override
  public void close() {
    queue.close();
  }
}
