package dev.rocmloader.hsa.internal.launch;

import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A test, to which the faults of the emulated kernels that it launches belong. */
public final class Owner implements AutoCloseable {
  private static final InheritableThreadLocal<@Nullable Owner> OF_THREAD =
      new InheritableThreadLocal<>();
  private static volatile @Nullable Owner ofProcess;

  /** Random, so that it differs from those of another copy of these classes. */
  public final long id = ThreadLocalRandom.current().nextLong() | 1;

  private final Thread thread = Thread.currentThread();
  private final EmulatorApi simulator;
  private final boolean alone;
  private final @Nullable Owner outer;
  private volatile boolean ended;

  /** It has this thread and those that it starts, or all threads if it runs {@code alone}. */
  public Owner(EmulatorApi simulator, boolean alone) {
    this.simulator = simulator;
    this.alone = alone;
    outer = alone ? ofProcess : OF_THREAD.get();
    install(this);
  }

  /** The one that the calling thread works for, or 0. */
  public static long current() {
    Owner owner = OF_THREAD.get();
    Thread caller = Thread.currentThread();
    // Whoever happened to start a worker of a shared pool does not own it.
    if (owner == null
        || owner.ended
        || (caller instanceof ForkJoinWorkerThread && !caller.equals(owner.thread))) {
      owner = ofProcess;
    }
    return owner == null ? 0 : owner.id;
  }

  private void install(@Nullable Owner owner) {
    if (alone) {
      ofProcess = owner;
    } else {
      OF_THREAD.set(owner);
    }
    simulator.rocm_simulator_set_owner(
        owner != null && (alone || owner.thread.equals(thread)) ? owner.id : 0, alone);
  }

  /** On the thread that made it. */
  @Override
  public void close() {
    ended = true;
    install(outer);
  }
}
