package dev.rocmloader.hip;

import dev.rocmloader.core.NativeHandle;
import dev.rocmloader.core.RocmException;
import dev.rocmloader.hip.internal.graph.Graph;
import dev.rocmloader.hip.internal.launch.ForeignCalls;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hip.internal.stream.Event;
import dev.rocmloader.hip.internal.timeline.Deadline;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;

/** A queue of work on one device. Its work runs in order, and beside that of other streams. */
public final class GpuStream implements AutoCloseable, NativeHandle {
  final DeviceStream engine;

  private final Device device;

  GpuStream(Device device, DeviceStream engine) {
    this.device = device;
    this.engine = engine;
  }

  /** Returns the device that the work runs on. */
  public Device device() {
    return device;
  }

  /** Returns the {@code hipStream_t} or {@code CUstream}, for other libraries. */
  @Override
  public long handle() {
    return engine.expose();
  }

  /**
   * Runs an action that enqueues other libraries' work on this stream, whose {@link #handle} it is
   * given. It stays on one OS thread, with this stream's device current, and the thread's own
   * device is put back afterwards. Waits, futures, the pool and captures count the work as this
   * stream's.
   *
   * <p>This returns when the action has, and throws what it throws. For a virtual thread the action
   * runs on a thread of the library, which has other thread-local values and no confined arenas.
   */
  public void enqueue(LongConsumer action) {
    ForeignCalls.enqueue(engine, Objects.requireNonNull(action));
  }

  /**
   * Allocates zeros in device memory that is mainly for this stream. While only this stream uses
   * it, its close does not wait, and its memory can serve this stream's next buffer at once.
   */
  public DeviceBuffer allocate(long bytes) {
    return new DeviceBuffer(device, device.memory().allocate(bytes, true, engine));
  }

  /**
   * Allocates as {@link #allocate} does, with any content, which may be that of a closed buffer.
   */
  public DeviceBuffer allocateUninitialized(long bytes) {
    return new DeviceBuffer(device, device.memory().allocate(bytes, false, engine));
  }

  /** Makes an event stand for the work enqueued so far. */
  public void record(GpuEvent event) {
    event.event.recordOn(engine);
  }

  /** Makes later work wait for what an event, of any device, stands for now. */
  public void waitFor(GpuEvent event) {
    event.event.holdBack(engine);
  }

  /** Makes later work wait for the work enqueued so far on another stream, of any device. */
  public void waitFor(GpuStream other) {
    Event.order(other.engine, engine);
  }

  /**
   * Runs an action after the work enqueued so far, and before later work. A device's callbacks run
   * one at a time on a thread of the library, and must not use the GPU, wait for the future of its
   * later work, or wait for a lock that virtual threads take. If one throws, the next call that
   * waits for this stream throws a {@link RocmException} with that cause.
   */
  public void addCallback(Runnable action) {
    engine.addCallback(Objects.requireNonNull(action));
  }

  /** Returns a future for the end of the work so far. What is chained to it may use the GPU. */
  public CompletableFuture<Void> whenDone() {
    return engine.whenDone();
  }

  /** Returns whether the work enqueued so far has ended, without waiting. */
  public boolean isDone() {
    return engine.isDone();
  }

  /**
   * Waits for the work enqueued so far. It spins briefly and then parks, so a virtual thread frees
   * its carrier. An interrupt does not end it.
   *
   * @throws RocmException if that work, or a callback, failed
   */
  public void synchronize() {
    engine.synchronize();
  }

  /**
   * Waits as {@link #synchronize()} does, but an interrupt ends the wait. The work goes on.
   *
   * @throws InterruptedException if the thread is interrupted before or during the wait
   */
  public void await() throws InterruptedException {
    await(ChronoUnit.FOREVER.getDuration());
  }

  /**
   * Waits as {@link #await()} does, for a limited time.
   *
   * @return false if the time ran out first
   */
  public boolean await(Duration limit) throws InterruptedException {
    return Deadline.within(limit, engine::await);
  }

  /**
   * Records, instead of running, the launches, fills and copies between buffers that an action
   * enqueues here. Another stream of this device joins the recording by waiting for this one, and
   * work on any other is refused. The graph keeps the arguments as they are now. It also holds what
   * other libraries enqueue through {@link #handle}, whose memory and code must then outlive it.
   *
   * @throws IllegalStateException if the action does what no graph can hold, or if another
   *     library's work could be missed: on ROCm 5 and on the default stream, once the handle has
   *     been taken
   */
  public GpuGraph capture(Runnable action) {
    return new GpuGraph(Graph.capture(engine, action));
  }

  /**
   * Waits for the stream's work, and destroys it unless it is another library's. Closing again, or
   * closing the default stream, does nothing.
   */
  @Override
  public void close() {
    engine.close();
  }

  @Override
  public String toString() {
    return "GpuStream[device "
        + device().ordinal()
        + (engine.timeline.isDefault ? ", default]" : "]");
  }
}
