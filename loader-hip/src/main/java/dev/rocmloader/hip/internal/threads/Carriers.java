package dev.rocmloader.hip.internal.threads;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.host.Failures;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Keeps virtual threads from blocking their carriers in native code. */
public final class Carriers {
  private static final @Nullable MethodHandle IS_VIRTUAL = findIsVirtual();
  private static final ThreadLocal<Thread> ACTING_AS = new ThreadLocal<>();
  private static final Semaphore STAND_INS = new Semaphore(8);

  private Carriers() {}

  /** How many virtual threads can run at once. */
  public static int count() {
    return Integer.getInteger(
        "jdk.virtualThreadScheduler.parallelism", Runtime.getRuntime().availableProcessors());
  }

  public static boolean onVirtualThread() {
    try {
      return IS_VIRTUAL != null && (boolean) IS_VIRTUAL.invokeExact(Thread.currentThread());
    } catch (Throwable t) {
      throw Failures.unchecked(t);
    }
  }

  /** Makes a native call that may block: for a virtual thread, on a background thread. */
  public static void spare(Runnable call) {
    if (!onVirtualThread()) {
      call.run();
      return;
    }
    STAND_INS.acquireUninterruptibly();
    try {
      CompletableFuture.runAsync(call, Background.POOL).join();
    } catch (UnavailableException noThread) {
      call.run();
    } catch (CompletionException e) {
      throw Failures.fromOtherThread(e.getCause() != null ? e.getCause() : e);
    } finally {
      STAND_INS.release();
    }
  }

  /**
   * Runs the user's action on one OS thread: for a virtual thread, on a background thread that acts
   * as it. Pinning it instead could deadlock on a lock whose next owner finds no carrier.
   */
  public static void onOneThread(Runnable action) {
    if (!onVirtualThread()) {
      action.run();
      return;
    }
    Thread caller = Thread.currentThread();
    CompletableFuture<@Nullable Throwable> outcome = new CompletableFuture<>();
    Background.FEW.execute(() -> outcome.complete(runAs(caller, action)));
    Throwable failure = outcome.join();
    if (failure != null) {
      throw Failures.fromOtherThread(failure);
    }
  }

  private static @Nullable Throwable runAs(Thread caller, Runnable action) {
    ClassLoader own = Thread.currentThread().getContextClassLoader();
    try {
      ACTING_AS.set(caller);
      Thread.currentThread().setContextClassLoader(caller.getContextClassLoader());
      action.run();
      return null;
    } catch (Throwable t) {
      return t;
    } finally {
      ACTING_AS.remove();
      Thread.currentThread().setContextClassLoader(own);
    }
  }

  /** This thread, or the one that it runs an action for. */
  public static Thread caller() {
    return Objects.requireNonNullElse(ACTING_AS.get(), Thread.currentThread());
  }

  private static @Nullable MethodHandle findIsVirtual() {
    try {
      return MethodHandles.publicLookup()
          .findVirtual(Thread.class, "isVirtual", MethodType.methodType(boolean.class));
    } catch (ReflectiveOperationException beforeJdk19) {
      return null;
    }
  }
}
