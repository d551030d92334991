package dev.rocmloader.hip.internal.stream;

import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.events.Span;
import dev.rocmloader.hip.internal.threads.Carriers;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A native stream, and the lock under which work is enqueued on it or recorded. */
public final class WorkQueue {
  public final OpenDevice device;
  public final long handle;

  final Progress progress;
  final Callbacks callbacks;

  final Lifetime lifetime;

  private final boolean owned;

  /** Held while work is enqueued; see {@link Lifetime}. It also guards the two fields below. */
  final StreamLock lock;

  /** Set while the stream is being captured. */
  @Nullable Recording recording;

  private @Nullable ArgumentBlock arguments;

  private volatile boolean exposed;
  private volatile boolean gone;

  WorkQueue(OpenDevice device, long handle, boolean owned) {
    this.device = device;
    this.handle = handle;
    this.owned = owned;
    lock = new StreamLock(device);
    progress = new Progress(this, lock);
    callbacks = new Callbacks(this);
    lifetime = new Lifetime(device, "stream", owned ? this::destroy : () -> {});
  }

  public void checkOpen() {
    lifetime.checkOpen();
  }

  public void checkSameDevice(OpenDevice other, String what) {
    if (other != device) {
      throw new IllegalArgumentException(
          "The "
              + what
              + " belongs to device "
              + other.ordinal()
              + ", but the stream to device "
              + device.ordinal()
              + ".");
    }
  }

  /** Starts enqueuing. Unless this throws, {@link #exit} must follow. */
  public void enter() {
    Driver.checkNotInCallback();
    lock.lock();
    checkUsable();
    if (recording == null) {
      progress.step();
    }
  }

  /** Is called with the lock, and unlocks it if it throws. */
  private void checkUsable() {
    while (handle == 0 && device.gate.isWatched() && recording == null) {
      lock.unlock();
      device.gate.awaitDefaultStream();
      lock.lock();
    }
    if (lifetime.isClosed() || (recording != null && !recording.isOwnThread())) {
      lock.unlock();
      lifetime.checkOpen();
      throw new IllegalStateException("Another thread is capturing this stream.");
    }
  }

  public void exit() {
    lock.unlock();
  }

  /** Between {@link #enter} and {@link #exit}: whether work is being recorded. */
  public boolean isRecording() {
    return recording != null;
  }

  /** Between {@link #enter} and {@link #exit}: memory for the arguments of one launch. */
  public ArgumentBlock arguments(int size) {
    if (arguments == null || arguments.bytes().capacity() < size) {
      arguments = ArgumentBlock.allocate(Math.max(size, 512));
    }
    return arguments;
  }

  /** Enqueues work, which takes a native stream, or records it for a graph. */
  public void submit(LongConsumer work, Lifetime... used) {
    enter();
    try {
      for (Lifetime each : used) {
        each.use(this);
      }
      if (recording != null) {
        recording.add(this, work, used);
      } else {
        work.accept(handle);
      }
    } finally {
      exit();
    }
  }

  /** As {@link #enter}, for work that a graph cannot hold. */
  public void enterUnrecorded(String what) {
    enter();
    refuseIfRecording(what);
  }

  /** Throws what {@link #enterUnrecorded} would. */
  public void checkUnrecorded(String what) {
    lockToWait(what, Patience.ENDLESS);
    exit();
  }

  private void refuseIfRecording(String what) {
    if (recording != null) {
      exit();
      throw new IllegalStateException("Cannot " + what + " on a stream that is being captured.");
    }
  }

  /** Enqueues work that a graph cannot hold. */
  public void runNow(String what, Runnable work) {
    enterUnrecorded(what);
    try {
      work.run();
    } finally {
      exit();
    }
  }

  /** Records, instead of running, what an action enqueues. */
  public Recording record(Runnable action) {
    Recording started = new Recording(device);
    started.run(this, action);
    return started;
  }

  /** Returns the handle for another library, whose work every capture must catch from now on. */
  public long expose() {
    checkOpen();
    if (!exposed) {
      whileLocked(
          () -> {
            if (recording != null && !recording.isOwnThread()) {
              throw new IllegalStateException("Another thread is capturing this stream.");
            } else if (recording != null) {
              recording.watch(this);
            }
            exposed = true;
          });
    }
    return handle;
  }

  /**
   * Lets other libraries enqueue work. The lock is not held meanwhile, as the action may close
   * buffers, which takes the locks of other streams.
   */
  public void enqueueForeign(LongConsumer action) {
    enter();
    try {
      expose();
      lifetime.acquire();
    } finally {
      exit();
    }
    try {
      Carriers.onOneThread(() -> device.driver.whileCurrent(() -> action.accept(handle)));
    } finally {
      whileLocked(this::countForeignWork);
      lifetime.release();
    }
  }

  /** A wait may have marked the position that {@link #enter} took, ahead of the work. */
  private void countForeignWork() {
    if (recording == null && !lifetime.isClosed()) {
      progress.step();
    }
  }

  boolean isExposed() {
    return exposed;
  }

  void whileLocked(Runnable action) {
    lock.whileLocked(action);
  }

  /** Runs an action in the stream's order: later work waits for it. */
  public void addCallback(Runnable action) {
    Driver.checkNotInCallback();
    while (true) {
      callbacks.finishThoseThatUseTheGpu();
      enterUnrecorded("add a callback");
      try {
        if (callbacks.tryAddInOrder(action)) {
          return;
        }
      } finally {
        exit();
      }
    }
  }

  /** Returns a future for the end of the work so far. */
  public CompletableFuture<Void> whenDone() {
    long known = device.faults.known();
    lockToWait("add a callback", Patience.ENDLESS);
    try {
      progress.end();
      return WorkFuture.of(this, progress.mark(), null, known);
    } finally {
      exit();
    }
  }

  /** As {@link #runNow}, with a followup and its future. The stream goes on meanwhile. */
  public CompletableFuture<Void> runThen(String what, Runnable work, Followup followup) {
    long known = device.faults.known();
    enterUnrecorded(what);
    try {
      work.run();
      Milestone milestone = progress.mark();
      return WorkFuture.of(this, milestone, followup, known);
    } finally {
      exit();
    }
  }

  /** Between {@link #enter} and {@link #exit}: the position of the work, for {@link #reach}. */
  public long position() {
    return progress.position();
  }

  /** Between {@link #enter} and {@link #exit}: keeps later work out of a wait for this. */
  public void markPosition() {
    progress.mark();
  }

  /** Our work so far, which includes that of a call in progress. */
  public Fence workSoFar() {
    awaitCallInProgress();
    return Fence.NONE.and(this, progress.position());
  }

  /** Waits for the work up to a position, even if the stream has been closed since. */
  public void reach(long position) {
    progress.reach(position, Patience.ENDLESS);
  }

  /** Whether new work would start at once. It neither waits nor reports a kernel's fault. */
  public boolean hasNothingAhead() {
    Progress before = device.defaultQueue.progress;
    return before.probe(before.position()) && lifetime.call(this::isNativelyDone);
  }

  public boolean isDone() {
    return device.faults.poll(() -> lifetime.call(this::isNativelyDone));
  }

  private boolean isNativelyDone() {
    if (!lock.tryLock()) {
      AtomicBoolean done = new AtomicBoolean();
      lock.withoutLock(() -> done.set(device.driver.isStreamDone(handle)));
      return done.get();
    }
    try {
      return progress.ask();
    } finally {
      lock.unlock();
    }
  }

  public void synchronize() {
    await(Patience.ENDLESS);
  }

  /** Waits for the work and the callbacks so far, and throws what has gone wrong with them. */
  public boolean await(Patience patience) {
    Span span = Span.waiting(device.ordinal(), "stream");
    try {
      return awaitWorkAndCallbacks(patience);
    } finally {
      span.end();
    }
  }

  private boolean awaitWorkAndCallbacks(Patience patience) {
    long known = device.faults.known();
    long end = 0;
    for (boolean first = true; end == 0; first = false) {
      if (!lockToWait("wait", patience)) {
        return false;
      }
      Milestone crowded = first ? progress.crowded() : null;
      end = crowded == null ? progress.end() : 0;
      exit();
      if (crowded != null && !progress.timeline.await(crowded, System.nanoTime(), patience)) {
        return false;
      }
    }
    // However short the limit, a stream that is idle says so.
    boolean reached = progress.reach(end, patience) || progress.askIfFree();
    if (!reached || !callbacks.finishUpTo(end, patience)) {
      return false;
    }
    callbacks.throwUnreported();
    device.faults.throwAnySince(known);
    return true;
  }

  /** Waits for the callbacks so far, and throws if any has failed. */
  public void awaitCallbacks(String what) {
    if (callbacks.newest() != 0) {
      checkUnrecorded(what);
      finishCallbacks();
    }
    callbacks.throwUnreported();
  }

  /** Waits for the callbacks so far, which may write Java memory. It checks nothing. */
  public void finishCallbacks() {
    long newest = callbacks.newest();
    if (newest != 0) {
      reach(newest);
      callbacks.finishUpTo(newest, Patience.ENDLESS);
    }
  }

  /** As {@link #enterUnrecorded}, for a call that adds no work. */
  private boolean lockToWait(String what, Patience patience) {
    Driver.checkNotInCallback();
    if (!patience.lock(lock)) {
      return false;
    }
    checkUsable();
    refuseIfRecording(what);
    return true;
  }

  /** Returns once a call that began earlier has enqueued its work. */
  void awaitCallInProgress() {
    whileLocked(() -> {});
  }

  /** Whether it has been closed, and its work has ended. */
  boolean isGone() {
    return gone;
  }

  public void close() {
    if (handle == 0 || !lifetime.markClosed() || device.isStuck()) {
      return;
    }
    try {
      long end;
      lock.lock();
      try {
        if (recording != null) {
          recording.release(this);
        }
        end = progress.end();
      } finally {
        lock.unlock();
      }
      reach(end);
      callbacks.finishUpTo(end, Patience.ENDLESS);
      callbacks.throwUnreported();
    } finally {
      whileLocked(progress::retire);
      gone = true;
      device.forget(this);
      flushAndRelease();
    }
  }

  /** An event may hold the last reference, and a record should not have to wait. */
  private void flushAndRelease() {
    try {
      if (owned && progress.isIdle()) {
        device.whileWaiting(() -> device.driver.flushStream(handle));
      }
    } finally {
      lifetime.release();
    }
  }

  private void destroy() {
    device.gate.whileWaiting(() -> Carriers.spare(() -> device.driver.destroyStream(handle)));
  }
}
