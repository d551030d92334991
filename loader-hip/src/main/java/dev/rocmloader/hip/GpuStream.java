package dev.rocmloader.hip;

import dev.rocmloader.core.RocmException;
import dev.rocmloader.hip.internal.DeviceCalls;
import dev.rocmloader.hip.internal.Op;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A queue of work on one device. Its work runs in order, and beside that of other streams. */
public final class GpuStream implements AutoCloseable {
  final Session session;
  final Callbacks callbacks = new Callbacks(this);
  final long handle;

  private final Resource resource;

  /** Held while work is enqueued; see {@link Resource}. It also guards the two fields below. */
  private final ReentrantLock lock = new ReentrantLock();

  private @Nullable Capture capture;
  private @Nullable ArgumentBlock arguments;

  GpuStream(Session session, long handle) {
    this.session = session;
    this.handle = handle;
    resource =
        new Resource(session, "stream", () -> session.callWaiting(Op.STREAM_DESTROY, handle));
  }

  /** Returns the device that the work runs on. */
  public Device device() {
    return session.device;
  }

  /** Returns the {@code hipStream_t} or {@code CUstream}, for other libraries. */
  public long handle() {
    resource.checkOpen();
    return handle;
  }

  /**
   * Allocates device memory for this stream's later work. While only this stream uses the buffer,
   * neither this nor its close waits for the device. Where the runtime has no stream-ordered
   * allocator, it is {@link Device#allocate}.
   */
  public DeviceBuffer allocate(long bytes) {
    resource.checkOpen();
    // HIP 5 crashes on an ordered allocation from the default stream.
    return session.hasOrderedAllocation && handle != 0
        ? Allocations.ordered(this, bytes)
        : device().allocate(bytes);
  }

  /** Makes an event stand for the work enqueued so far. */
  public void record(GpuEvent event) {
    checkSameDevice(event.resource.session, "event");
    enter();
    try {
      event.recordOn(this, capture);
    } finally {
      exit();
    }
  }

  /** Makes later work wait for what an event, of any device, stands for now. */
  public void waitFor(GpuEvent event) {
    enter();
    try {
      capture = event.holdBack(this, capture);
    } finally {
      exit();
    }
  }

  /** Makes later work wait for the work enqueued so far on another stream, of any device. */
  public void waitFor(GpuStream other) {
    try (GpuEvent event = other.device().newEvent()) {
      other.record(event);
      waitFor(event);
    }
  }

  /**
   * Runs an action after the work enqueued so far, and before later work. A device's callbacks run
   * one at a time on a thread of the library, and must not use the GPU, or wait for a lock that
   * virtual threads take. If one throws, the next call that waits for this stream throws a {@link
   * RocmException} with that cause.
   */
  public void addCallback(Runnable action) {
    callbacks.inOrder(Objects.requireNonNull(action));
  }

  /** Returns a future for the end of the work so far. What is chained to it may use the GPU. */
  public CompletableFuture<Void> whenDone() {
    return callbacks.after(() -> {});
  }

  /** Returns whether the work enqueued so far has ended, without waiting. */
  public boolean isDone() {
    return resource.during(() -> session.calls.poll(Op.STREAM_QUERY, handle) ? 1 : 0) != 0;
  }

  /**
   * Waits for the work enqueued so far.
   *
   * @throws RocmException if that work, or a callback, failed
   */
  public void synchronize() {
    Runnable earlierCallbacks = prepareToWait("wait");
    int status = (int) resource.during(() -> session.calls.status(Op.STREAM_SYNCHRONIZE, handle));
    session.calls.check(Op.STREAM_SYNCHRONIZE, status);
    earlierCallbacks.run();
  }

  /**
   * Records, instead of running, the launches, fills and copies between buffers that an action
   * enqueues here. Another stream of this device joins the recording by waiting for this one. The
   * graph keeps the arguments as they are now.
   */
  public GpuGraph capture(Runnable action) {
    Capture recording = new Capture(this);
    callNow(
        "start a capture",
        unused -> {
          capture = recording;
          return 0;
        });
    try {
      action.run();
    } finally {
      recording.end();
    }
    return new GpuGraph(session, recording);
  }

  /**
   * Waits for the stream's work, and destroys it. Closing again, or closing the default stream,
   * does nothing.
   */
  @Override
  public void close() {
    if (handle == 0 || !resource.markClosed() || session.isStuck()) {
      return;
    }
    awaitCallInProgress();
    try {
      session.calls.call(Op.STREAM_SYNCHRONIZE, handle);
      callbacks.snapshot().run();
    } finally {
      session.forget(this);
      resource.release();
    }
  }

  @Override
  public String toString() {
    return "GpuStream[device " + device().ordinal() + (handle == 0 ? ", default]" : "]");
  }

  void checkSameDevice(Session other, String what) {
    if (other != session) {
      throw new IllegalArgumentException(
          "The "
              + what
              + " belongs to device "
              + other.device.ordinal()
              + ", but the stream to device "
              + device().ordinal()
              + ".");
    }
  }

  /** Starts enqueuing. Unless this throws, {@link #exit} must follow. */
  void enter() {
    DeviceCalls.checkNotInCallback();
    lock.lock();
    if (resource.isClosed() || (capture != null && !capture.isOwnThread())) {
      lock.unlock();
      resource.checkOpen();
      throw new IllegalStateException("Another thread is capturing this stream.");
    }
  }

  void exit() {
    lock.unlock();
  }

  /** Between {@link #enter} and {@link #exit}: whether work is being recorded. */
  boolean isCapturing() {
    return capture != null;
  }

  /** Between {@link #enter} and {@link #exit}: memory for the arguments of one launch. */
  ArgumentBlock arguments(int size) {
    if (arguments == null || arguments.bytes.capacity() < size) {
      arguments = new ArgumentBlock(Math.max(size, 512));
    }
    return arguments;
  }

  /** Enqueues work on a native stream, or records it for a graph. */
  void submit(LongConsumer work, Resource... used) {
    enter();
    try {
      for (Resource each : used) {
        each.use(this);
      }
      if (capture != null) {
        capture.add(this, work, used);
      } else {
        work.accept(handle);
      }
    } finally {
      exit();
    }
  }

  /** Enqueues work that a graph cannot hold. */
  long callNow(String what, LongUnaryOperator work) {
    enter();
    try {
      if (capture != null) {
        throw new IllegalStateException("Cannot " + what + " on a stream that is being captured.");
      }
      return work.applyAsLong(handle);
    } finally {
      exit();
    }
  }

  /** Enqueues work, unless the stream is closed or being captured. */
  boolean tryNow(LongConsumer work) {
    lock.lock();
    try {
      boolean usable = capture == null && !resource.isClosed();
      if (usable) {
        work.accept(handle);
      }
      return usable;
    } finally {
      lock.unlock();
    }
  }

  /** Checks that the stream can be waited for, and returns the wait for its callbacks so far. */
  Runnable prepareToWait(String what) {
    callNow(what, unused -> 0);
    return callbacks.snapshot();
  }

  void endCapture() {
    lock.lock();
    try {
      capture = null;
    } finally {
      lock.unlock();
    }
  }

  /** Returns once a call that began earlier has enqueued its work. */
  void awaitCallInProgress() {
    tryNow(unused -> {});
  }
}
