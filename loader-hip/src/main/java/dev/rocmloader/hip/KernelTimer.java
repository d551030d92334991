package dev.rocmloader.hip;

import dev.rocmloader.core.RocmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Times work on the device's own clock, for one thread. A few runs estimate the time, and budgets
 * then set how many runs warm up and how many are sampled.
 *
 * <pre>{@code
 * try (KernelTimer timer = new KernelTimer(stream).flushCaches(true)) {
 *   Timing timing = timer.time(launch::run);
 * }
 * }</pre>
 */
public final class KernelTimer implements AutoCloseable {
  private static final int ESTIMATES = 5;
  private static final int MIN_SAMPLES = 5;
  private static final int MAX_RUNS = 10_000;

  /** Few enough that a hung kernel cannot fill the queue, which would block the next launch. */
  private static final int BATCH = 16;

  private final GpuStream stream;
  private final List<GpuEvent> events = new ArrayList<>();
  private Duration warmUp = Duration.ofMillis(25);
  private Duration budget = Duration.ofMillis(100);
  private Duration limit = Duration.ofSeconds(10);
  private @Nullable CacheFlush flush;
  private boolean closed;

  /** Creates a timer for work on a stream. */
  public KernelTimer(GpuStream stream) {
    this.stream = stream;
  }

  /** Sets how long to run the work before sampling. The default is 25 ms. */
  public KernelTimer warmUp(Duration time) {
    warmUp = checked(time);
    return this;
  }

  /** Sets how long to sample, for at least five runs. The default is 100 ms. */
  public KernelTimer budget(Duration time) {
    budget = checked(time);
    return this;
  }

  /** Sets how long one run may take before it counts as hung. The default is 10 s. */
  public KernelTimer limit(Duration time) {
    limit = checked(time);
    return this;
  }

  /** Sets whether each sample starts with a cold L2 and, on AMD, a cold instruction cache. */
  public KernelTimer flushCaches(boolean cold) {
    if (cold && flush == null) {
      checkOpen();
      flush = new CacheFlush(stream.device());
    } else if (!cold && flush != null) {
      flush.close();
      flush = null;
    }
    return this;
  }

  /**
   * Times what an action enqueues on the stream that it is given. It is called many times.
   *
   * @throws RocmException if a run exceeds the limit. A kernel cannot be stopped: until it ends,
   *     closing the device's resources leaks them, instead of waiting
   */
  public Timing time(Consumer<GpuStream> work) {
    checkOpen();
    sample(work, 1, null); // The first run also loads the kernel.
    long start = System.nanoTime();
    sample(work, ESTIMATES, flush);
    // By the host's clock, so that the budgets cover the flushes and the events too.
    long estimate = Math.max(1_000, (System.nanoTime() - start) / ESTIMATES);
    sample(work, runs(warmUp, estimate, 0), null);
    return new Timing(sample(work, runs(budget, estimate, MIN_SAMPLES), flush));
  }

  /** Frees the timer's events and memory. The stream stays open. */
  @Override
  public void close() {
    closed = true;
    events.forEach(GpuEvent::close);
    flushCaches(false);
  }

  private long[] sample(Consumer<GpuStream> work, int runs, @Nullable CacheFlush first) {
    while (events.size() < 2 * BATCH) {
      events.add(stream.device().newEvent());
    }
    long[] nanos = new long[runs];
    for (int done = 0; done < runs; done += BATCH) {
      int batch = Math.min(BATCH, runs - done);
      for (int i = 0; i < batch; i++) {
        if (first != null) {
          first.run(stream);
        }
        stream.record(events.get(2 * i));
        work.accept(stream);
        stream.record(events.get(2 * i + 1));
      }
      for (int i = 0; i < batch; i++) {
        await(2 * i + 1);
        Duration time = events.get(2 * i + 1).elapsedSince(events.get(2 * i));
        nanos[done + i] = Math.max(0, time.toNanos());
      }
    }
    return nanos;
  }

  private void await(int event) {
    long start = System.nanoTime();
    while (!events.get(event).isDone()) {
      long waited = System.nanoTime() - start;
      if (Duration.ofNanos(waited).compareTo(limit) > 0) {
        stream.session.setStuck(events.remove(event));
        throw new RocmException(
            "The work on device "
                + stream.device().ordinal()
                + " did not end within "
                + limit.toMillis()
                + " ms, so a kernel may be hung.");
      }
      if (waited > 200_000) {
        LockSupport.parkNanos(Math.min(waited / 16, 1_000_000));
      }
    }
  }

  private static int runs(Duration time, long estimate, int least) {
    return (int) Math.max(least, Math.min(MAX_RUNS, time.dividedBy(Duration.ofNanos(estimate))));
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("The timer is closed.");
    }
  }

  private static Duration checked(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException("A time cannot be negative; got " + time + ".");
    }
    return time;
  }
}
