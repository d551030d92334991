package dev.rocmloader.hsa.internal.work;

import dev.rocmloader.hsa.HsaException;
import dev.rocmloader.hsa.internal.lifetime.HsaLifetime;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Makes sure that a GPU has memory for a queue before HSA creates one. Built with assertions, as by
 * Debian, ROCm 7.2 aborts if it cannot.
 */
@SuppressWarnings("try") // A hold is only there to be closed.
final class QueueHeadroom {
  private static final int BYTES = 8 << 20;

  private final Engine engine;
  private final String agent;
  private final long pool;
  private final ReentrantLock lock = new ReentrantLock();
  private volatile boolean hsaHasItsQueue;

  /** The pool is 0 for an agent whose queues take none of its own memory. */
  QueueHeadroom(Engine engine, String agent, long pool) {
    this.engine = engine;
    this.agent = agent;
    this.pool = pool;
  }

  /** Keeps an allocation from taking the memory that was just found for a queue. */
  HsaLifetime.Hold forAllocation() {
    lock.lock();
    return lock::unlock;
  }

  /** The memory stays free until the result is closed. */
  HsaLifetime.Hold forQueue() {
    HsaLifetime.Hold turn = forAllocation();
    try {
      if (pool != 0) {
        engine.hsa.hsa_amd_memory_pool_free(probe(BYTES));
      }
      return turn;
    } catch (RuntimeException | Error e) {
      turn.close();
      throw e;
    }
  }

  /** HSA creates a queue of its own for the first copy or load, so this makes that copy. */
  void startHsasOwnQueue() {
    if (hsaHasItsQueue || pool == 0) {
      return;
    }
    long memory = probe(2 * Long.BYTES);
    try (HsaLifetime.Hold room = forQueue()) {
      engine.hsa.hsa_memory_copy(memory, memory + Long.BYTES, Long.BYTES);
      hsaHasItsQueue = true;
    } finally {
      engine.hsa.hsa_amd_memory_pool_free(memory);
    }
  }

  private long probe(int bytes) {
    try {
      return engine.allocate(pool, bytes);
    } catch (HsaException e) {
      throw new HsaException(
          ("The %s has no memory left for a queue, which its first copy or load needs too. Close"
                  + " some buffers. %s")
              .formatted(agent, e.getMessage()),
          e.status());
    }
  }
}
