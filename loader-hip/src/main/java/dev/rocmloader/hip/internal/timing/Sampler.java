package dev.rocmloader.hip.internal.timing;

import dev.rocmloader.core.RocmException;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hip.internal.stream.Event;
import dev.rocmloader.hip.internal.timeline.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs work between pairs of events, as often as the budgets allow. */
public final class Sampler {
  private static final int ESTIMATES = 5;
  private static final int MIN_SAMPLES = 5;
  private static final int MAX_RUNS = 10_000;

  /** Few enough that a hung kernel cannot fill the queue, which would block the next launch. */
  private static final int BATCH = 16;

  /** How long to warm up, how long to sample, and how long one run may take. */
  public record Budgets(Duration warmUp, Duration sampling, Duration limit) {}

  private final DeviceStream stream;
  private final List<Event> events = new ArrayList<>();

  public Sampler(DeviceStream stream) {
    this.stream = stream;
  }

  /** Returns each sample's nanoseconds. */
  public long[] time(Runnable work, Budgets budgets, @Nullable CacheFlush flush) {
    Duration limit = budgets.limit();
    sample(work, 1, null, limit); // The first run also loads the kernel.
    long start = System.nanoTime();
    sample(work, ESTIMATES, flush, limit);
    // By the host's clock, so that the budgets cover the flushes and the events too.
    long estimate = Math.max(1_000, (System.nanoTime() - start) / ESTIMATES);
    sample(work, runs(budgets.warmUp(), estimate, 0), null, limit);
    return sample(work, runs(budgets.sampling(), estimate, MIN_SAMPLES), flush, limit);
  }

  public void close() {
    events.forEach(Event::close);
  }

  private long[] sample(Runnable work, int runs, @Nullable CacheFlush first, Duration limit) {
    while (events.size() < 2 * BATCH) {
      events.add(new Event(stream.device));
    }
    long[] nanos = new long[runs];
    for (int done = 0; done < runs; done += BATCH) {
      int batch = Math.min(BATCH, runs - done);
      for (int i = 0; i < batch; i++) {
        if (first != null) {
          first.run(stream);
        }
        events.get(2 * i).recordOn(stream);
        work.run();
        events.get(2 * i + 1).recordOn(stream);
      }
      for (int i = 0; i < batch; i++) {
        await(2 * i + 1, limit);
        Duration time = events.get(2 * i + 1).elapsedSince(events.get(2 * i));
        nanos[done + i] = Math.max(0, time.toNanos());
      }
    }
    return nanos;
  }

  private void await(int event, Duration limit) {
    if (!events.get(event).await(Deadline.after(limit))) {
      events.remove(event).giveUp();
      throw new RocmException(
          "The work on device %s did not end within %s ms, so a kernel may be hung."
              .formatted(stream.device.ordinal(), limit.toMillis()));
    }
  }

  private static int runs(Duration time, long estimate, int least) {
    return (int) Math.max(least, Math.min(MAX_RUNS, time.dividedBy(Duration.ofNanos(estimate))));
  }
}
