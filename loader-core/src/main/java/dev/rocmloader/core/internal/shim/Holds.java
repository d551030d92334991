package dev.rocmloader.core.internal.shim;

import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.host.Threads;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Keeps direct buffers' memory from being freed. A reference is enough against the collector. Only
 * a native call in progress holds an arena that can be closed, so each such arena takes a thread.
 */
public final class Holds {
  private static final Executor HOLDERS = Threads.cached("rocm-loader-hold");

  private final Shim shim;
  private final Lock lock = new ReentrantLock();
  private final Map<Object, Hold> byArena = new HashMap<>();

  public Holds(Shim shim) {
    this.shim = shim;
  }

  /** The hold lasts until the result is run, which the caller must keep reachable till then. */
  @SuppressWarnings("ReachabilityFenceUsage") // It makes the result refer to the memory.
  public Runnable hold(ByteBuffer memory) {
    Object arena = LocalProcess.get().ffi.closeableArenaOf(memory);
    if (arena == null) {
      return () -> Reference.reachabilityFence(memory);
    }
    lock.lock();
    try {
      Hold hold = byArena.computeIfAbsent(arena, unused -> new Hold(memory));
      hold.users++;
      return () -> release(arena, hold);
    } finally {
      lock.unlock();
    }
  }

  private void release(Object arena, Hold hold) {
    lock.lock();
    try {
      if (--hold.users == 0) {
        byArena.remove(arena);
        hold.end();
      }
    } finally {
      lock.unlock();
    }
  }

  /**
   * A thread that has delivered a letter, with the memory as an argument, and awaits the answer.
   */
  private final class Hold {
    private final ShimApi calls = shim.functions();
    private final long mailbox = Mailbox.allocated(calls.rocm_loader_new_mailbox());
    private final long letter = Mailbox.allocated(calls.rocm_loader_new_letter(mailbox, true));
    private final CompletableFuture<Void> returned;
    int users;

    Hold(ByteBuffer memory) {
      returned =
          CompletableFuture.runAsync(
              () ->
                  LocalProcess.get()
                      .ffi
                      .callHolding(shim.callback("rocm_loader_deliver"), memory, letter),
              HOLDERS);
      while (calls.rocm_loader_receive(mailbox, 10, new int[1]) == 0) {
        if (returned.isDone()) {
          calls.rocm_loader_discard(letter);
          calls.rocm_loader_discard(mailbox);
          throw new IllegalArgumentException(
              "The memory belongs to a closed or confined arena. Use a shared, automatic or global"
                  + " one.",
              returned.handle((unused, failure) -> failure.getCause()).join());
        }
      }
    }

    void end() {
      calls.rocm_loader_answer(letter);
      returned.join();
      calls.rocm_loader_discard(mailbox);
    }
  }
}
