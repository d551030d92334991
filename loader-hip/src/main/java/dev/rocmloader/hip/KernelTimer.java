package dev.rocmloader.hip;

import dev.rocmloader.core.RocmException;
import dev.rocmloader.hip.internal.timing.CacheFlush;
import dev.rocmloader.hip.internal.timing.Sampler;
import java.time.Duration;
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
  private final GpuStream stream;
  private final Sampler sampler;
  private Duration warmUp = Duration.ofMillis(25);
  private Duration budget = Duration.ofMillis(100);
  private Duration limit = Duration.ofSeconds(10);
  private @Nullable CacheFlush flush;
  private boolean closed;

  /** Creates a timer for work on a stream. */
  public KernelTimer(GpuStream stream) {
    this.stream = stream;
    sampler = new Sampler(stream.engine);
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

  /**
   * Sets whether each sample starts with cold data caches and, on AMD, a cold instruction cache.
   */
  public KernelTimer flushCaches(boolean cold) {
    if (cold && flush == null) {
      checkOpen();
      flush = new CacheFlush(stream.device().memory());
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
    Sampler.Budgets budgets = new Sampler.Budgets(warmUp, budget, limit);
    return new Timing(
        sampler.time(() -> work.accept(stream), budgets, flush),
        stream.device().info().simulated());
  }

  /** Frees the timer's events and memory. The stream stays open. */
  @Override
  public void close() {
    closed = true;
    sampler.close();
    flushCaches(false);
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
