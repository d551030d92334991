package dev.rocmloader.hsa.internal.work;

import dev.rocmloader.hsa.internal.launch.KernelFaults;
import dev.rocmloader.hsa.internal.lifetime.HsaLifetime;
import dev.rocmloader.hsa.internal.lifetime.Polling;
import dev.rocmloader.hsa.internal.lifetime.QueueProgress;
import dev.rocmloader.hsa.internal.lifetime.QueueProgress.Mark;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.function.LongPredicate;

/** A signal of HSA's, and the queues that were told to decrement it. */
@SuppressWarnings("try") // A hold is only there to be closed.
public final class Signal {
  final HsaLifetime lifetime;
  final long handle;

  private final WorkApi hsa;

  /** The latest decrement of each queue. */
  private final Map<QueueProgress, Mark> senders = new ConcurrentHashMap<>();

  /** The faults of those queues' agents, each with a wait that began when it was first added. */
  private final Map<KernelFaults, KernelFaults.Wait> agents = new ConcurrentHashMap<>();

  private volatile boolean kept;

  public Signal(Engine engine, long value) {
    hsa = engine.hsa;
    handle = engine.newSignal(value);
    lifetime = new HsaLifetime(engine.reclaimer, "signal", agent -> true, this::destroy);
  }

  public long handle() {
    lifetime.checkOpen();
    return handle;
  }

  public long value() {
    try (HsaLifetime.Hold held = lifetime.hold()) {
      return hsa.hsa_signal_load_scacquire(handle);
    }
  }

  public void set(long value) {
    try (HsaLifetime.Hold held = lifetime.hold()) {
      hsa.hsa_signal_store_screlease(handle, value);
    }
  }

  public void add(long amount) {
    try (HsaLifetime.Hold held = lifetime.hold()) {
      hsa.hsa_signal_add_screlease(handle, amount);
    }
  }

  public long await(LongPredicate condition, Duration limit)
      throws InterruptedException, TimeoutException {
    Map<KernelFaults, KernelFaults.Wait> known = new HashMap<>();
    agents.keySet().forEach(agent -> known.put(agent, agent.begin()));
    long[] seen = new long[1];
    Polling.until(
        () -> {
          seen[0] = value();
          if (condition.test(seen[0])) {
            return true;
          }
          senders.forEach((queue, mark) -> queue.checkReachable(mark.commands()));
          return false;
        },
        limit,
        () -> "the signal's value is still " + seen[0]);
    agents.forEach(
        (agent, first) -> agent.throwAny(known.getOrDefault(agent, first), KernelFaults.DEVICE));
    return seen[0];
  }

  /** Notes a decrement. The queue calls this before the GPU can see it. */
  void expect(Mark decrement) {
    KernelFaults agent = decrement.queue().faults();
    agents.putIfAbsent(agent, agent.begin());
    senders.values().removeIf(Mark::isPast);
    senders.put(decrement.queue(), decrement);
  }

  /**
   * Whether nothing can bring it to 0 any more. Only a queue that has yet to pass a wait for it may
   * ask, as that keeps the signal from being destroyed.
   */
  boolean isHopeless() {
    return lifetime.isUnused()
        && senders.values().stream().allMatch(Mark::isPast)
        && hsa.hsa_signal_load_scacquire(handle) != 0;
  }

  public void close() {
    lifetime.close();
  }

  void keepForever() {
    kept = true;
  }

  private void destroy() {
    if (!kept) {
      hsa.hsa_signal_destroy(handle);
    }
  }
}
