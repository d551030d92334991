package dev.rocmloader.core.internal.shim;

import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.core.internal.host.Threads;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;

/**
 * Runs stream callbacks on a Java thread; see mailbox.c. The thread ends when none is outstanding,
 * so that it does not keep the class loader alive.
 *
 * <p>That thread takes no lock. A launch can wait in native code for a callback to end, and
 * launches can fill every carrier; a virtual thread that is next in line for the lock would then
 * never run.
 */
public final class Mailbox {
  private static final int IDLE_MILLIS = 200;

  private final Shim shim;
  private final long mailbox;
  private final Map<Long, IntConsumer> outstanding = new ConcurrentSkipListMap<>();
  private final AtomicBoolean running = new AtomicBoolean();

  public Mailbox(Shim shim) {
    this.shim = shim;
    mailbox = allocated(shim.functions().rocm_loader_new_mailbox());
  }

  /** Whether this thread is running a callback. */
  public static boolean inCallback() {
    return Thread.currentThread() instanceof Reader;
  }

  /**
   * Arranges a callback.
   *
   * @param action gets the stream's status; the runtime's thread waits until it is done
   * @param enqueue hands a C callback and its argument to the runtime; it throws if that fails
   */
  public void post(IntConsumer action, Enqueue enqueue) {
    long letter = allocated(shim.functions().rocm_loader_new_letter(mailbox, true));
    outstanding.put(letter, action);
    try {
      startReader();
      enqueue.accept(shim.callback("rocm_loader_deliver"), letter);
    } catch (RuntimeException | Error e) {
      // The letter's few bytes are left alone: a runtime that reports a failure may still call.
      outstanding.remove(letter);
      throw e;
    }
  }

  /** See {@link #post}. */
  public interface Enqueue {
    void accept(long callback, long argument);
  }

  private void startReader() {
    if (running.compareAndSet(false, true)) {
      try {
        Threads.start(new Reader());
      } catch (RuntimeException | Error e) {
        running.set(false);
        throw e;
      }
    }
  }

  private IntConsumer take(long letter) {
    IntConsumer action = outstanding.remove(letter);
    return action != null ? action : status -> {};
  }

  private boolean keepRunning() {
    if (!outstanding.isEmpty()) {
      return true;
    }
    running.set(false);
    // A callback that was posted meanwhile has either started a new reader, or counts on this one.
    return !outstanding.isEmpty() && running.compareAndSet(false, true);
  }

  static long allocated(long address) {
    if (address == 0) {
      throw new OutOfMemoryError("Cannot allocate native memory");
    }
    return address;
  }

  private final class Reader extends Thread {
    Reader() {
      super(null, null, "rocm-loader-callbacks", 0, false);
    }

    @Override
    public void run() {
      int[] status = new int[1];
      while (true) {
        long letter = shim.functions().rocm_loader_receive(mailbox, IDLE_MILLIS, status);
        if (letter != 0) {
          try {
            take(letter).accept(status[0]);
          } catch (Throwable t) {
            Log.warn("A stream callback failed", t);
          } finally {
            shim.functions().rocm_loader_answer(letter);
          }
        } else if (!keepRunning()) {
          return;
        }
      }
    }
  }
}
