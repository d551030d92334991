package dev.rocmloader.hip.internal.threads;

import dev.rocmloader.core.internal.host.Threads;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs an action after each garbage collection, for as long as this object is reachable.
 *
 * <p>A thread that ran our code, or a cleaner that held it, would keep the class loader of a
 * redeployed application alive. So the cleaner holds only classes of the JDK, which reach the
 * action through a weak reference.
 */
public final class AfterCollections {
  /** The JDK enqueues a collection's references in any order, so the others get this long. */
  private static final long GRACE_NANOS = 20_000_000;

  private final Runnable action;
  private final Runnable round = this::round;
  private final AtomicBoolean started = new AtomicBoolean();
  private volatile Runnable arm = () -> {};

  public AfterCollections(Runnable action) {
    this.action = action;
  }

  /** Starts it in the background, unless it has been started. */
  public void start() {
    if (!started.get()
        && started.compareAndSet(false, true)
        && !Threads.tryStart("rocm-loader-background", this::setUp)) {
      started.set(false);
    }
  }

  private void setUp() {
    // JDK 17 would define the proxy in that loader.
    Thread.currentThread().setContextClassLoader(null);
    try {
      Runnable weak = weakly(round);
      Cleaner cleaner = Cleaner.create();
      arm = () -> cleaner.register(new Object(), weak);
    } catch (OutOfMemoryError noThread) {
      started.set(false);
      return;
    }
    round();
  }

  /** Once the target is gone, the result throws, which a cleaner ignores. */
  private static Runnable weakly(Runnable target) {
    try {
      MethodHandles.Lookup lookup = MethodHandles.publicLookup();
      MethodHandle get =
          lookup
              .findVirtual(Reference.class, "get", MethodType.methodType(Object.class))
              .bindTo(new WeakReference<>(target))
              .asType(MethodType.methodType(Runnable.class));
      MethodHandle run =
          lookup.findVirtual(Runnable.class, "run", MethodType.methodType(void.class));
      return MethodHandleProxies.asInterfaceInstance(
          Runnable.class, MethodHandles.filterReturnValue(get, run));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The JDK lacks a method.", e);
    }
  }

  private void round() {
    arm.run();
    LockSupport.parkNanos(GRACE_NANOS);
    action.run();
  }
}
