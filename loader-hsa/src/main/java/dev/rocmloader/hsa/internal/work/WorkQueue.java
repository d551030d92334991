package dev.rocmloader.hsa.internal.work;

import dev.rocmloader.core.NativeHandle;
import dev.rocmloader.hsa.HsaException;
import dev.rocmloader.hsa.internal.launch.Geometry;
import dev.rocmloader.hsa.internal.launch.KernelFaults;
import dev.rocmloader.hsa.internal.launch.Label;
import dev.rocmloader.hsa.internal.launch.Shape;
import dev.rocmloader.hsa.internal.lifetime.HsaLifetime;
import dev.rocmloader.hsa.internal.lifetime.Polling;
import dev.rocmloader.hsa.internal.lifetime.QueueProgress;
import dev.rocmloader.hsa.internal.lifetime.Reclaimer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The order of a queue's commands, and the waits for them. Each command ends by decrementing one
 * signal of the queue's own, which thus counts how many are done.
 */
@SuppressWarnings("try") // A hold is only there to be closed.
public final class WorkQueue implements QueueProgress {
  private static final long COUNTER_START = Long.MAX_VALUE;

  /** A packet has one completion signal, so a command for the user's needs a second packet. */
  private static final int PACKETS_OF_A_COMMAND = 2;

  private record Command(long packet, long argumentsFrom, @Nullable Signal awaited) {}

  final OpenAgent agent;

  private final WorkApi hsa;
  private final int depth;
  private final Duration limitWhenFull;
  private final long argumentMemory;
  private final long counter;

  // The lock is never held over a wait.
  private final ReentrantLock lock = new ReentrantLock();
  private final PacketRing packets;
  private final ArgumentRing arguments;
  private final Deque<Command> pending = new ArrayDeque<>();
  private boolean dropped;
  private volatile long submitted;
  private volatile long completed;
  private volatile @Nullable HsaException failure;
  private volatile boolean closed;
  private volatile boolean destroyed;

  public WorkQueue(OpenAgent agent, int depth, Duration limitWhenFull) {
    agent.requireGpu("have a queue");
    int deepest = agent.maxQueueSize / PACKETS_OF_A_COMMAND;
    if (depth < 1 || depth > deepest) {
      throw new IllegalArgumentException(
          "A queue of the " + agent + " holds 1 to " + deepest + " commands, not " + depth + ".");
    }
    this.agent = agent;
    this.depth = depth;
    this.limitWhenFull = Objects.requireNonNull(limitWhenFull, "limitWhenFull");
    Engine engine = agent.engine;
    hsa = engine.hsa;
    engine.events.listen();
    agent.checkAlive();
    argumentMemory = engine.allocateShared(engine.argumentPool, ArgumentRing.BYTES);
    arguments = new ArgumentRing(argumentMemory);
    long signal = 0;
    try {
      signal = engine.newSignal(COUNTER_START);
      packets = agent.rings.take(depth * PACKETS_OF_A_COMMAND);
    } catch (RuntimeException | Error e) {
      if (signal != 0) {
        hsa.hsa_signal_destroy(signal);
      }
      hsa.hsa_amd_memory_pool_free(argumentMemory);
      throw e;
    }
    counter = signal;
    engine.reclaimer.add(this);
  }

  /** The function gives the region of a handle that is a buffer, and null for any other. */
  public void dispatch(
      AgentKernel kernel,
      Shape shape,
      int stack,
      @Nullable Object[] values,
      Function<NativeHandle, @Nullable HsaRegion> buffers)
      throws InterruptedException, TimeoutException {
    checkOpen();
    if (kernel.agent != agent) {
      throw new IllegalArgumentException(
          "The kernel %s is loaded on the %s, but the queue is on the %s."
              .formatted(kernel.info.name(), kernel.agent, agent));
    }
    List<HsaLifetime.Hold> holds = new ArrayList<>();
    List<HsaRegion> used = new ArrayList<>();
    try (HsaLifetime.Hold code = kernel.lifetime.hold()) {
      Geometry grid = kernel.grids.fit(shape);
      int scratch = kernel.scratch(stack);
      byte[] block =
          kernel.pack(
              values,
              grid,
              packets.handle,
              (handle, index) -> {
                HsaRegion buffer = buffers.apply(handle);
                if (buffer != null) {
                  holds.add(kernel.hold(index, buffer));
                  used.add(buffer);
                }
                return handle.handle();
              });
      if (grid.hasWork()) {
        submit(null, () -> tryDispatch(kernel, grid, scratch, block, used));
        agent.engine.warnIfNoCodeRuns();
      }
    } finally {
      holds.forEach(HsaLifetime.Hold::close);
    }
  }

  private boolean tryDispatch(
      AgentKernel kernel, Geometry grid, int scratch, byte[] block, List<HsaRegion> used) {
    long inUseFrom = pending.isEmpty() ? arguments.end() : pending.element().argumentsFrom();
    long address = arguments.tryAdd(block, kernel.alignment, inUseFrom);
    if (address != 0) {
      label(used);
      packets.dispatch(kernel.descriptor, grid, kernel.lds(grid), scratch, address, counter);
      Mark after = new Mark(this, submitted + 1);
      used.forEach(
          buffer -> buffer.allocation.dispatches.add(buffer.address, buffer.size(), after));
    }
    return address != 0;
  }

  private void label(List<HsaRegion> used) {
    if (agent.emulator != null) {
      Label label = new Label();
      used.forEach(buffer -> label.add(buffer.address, buffer.size(), buffer.owns));
      long[] words = label.words(0, 0);
      agent.emulator.rocm_simulator_label_packet(
          packets.handle, packets.written(), words, words.length);
    }
  }

  public void waitFor(Signal signal) throws InterruptedException, TimeoutException {
    try (HsaLifetime.Hold held = signal.lifetime.hold()) {
      submit(
          signal,
          () -> {
            packets.barrier(signal.handle, counter);
            return true;
          });
    }
  }

  public void decrement(Signal signal) throws InterruptedException, TimeoutException {
    try (HsaLifetime.Hold held = signal.lifetime.hold()) {
      submit(
          null,
          () -> {
            signal.expect(new Mark(this, submitted + 1));
            packets.barrier(0, signal.handle);
            packets.barrier(0, counter);
            return true;
          });
    }
  }

  /** Waits for room. The writer runs under the lock, and returns false if it needs more. */
  private void submit(@Nullable Signal awaited, BooleanSupplier writer)
      throws InterruptedException, TimeoutException {
    Polling.until(
        () -> trySubmit(awaited, writer),
        limitWhenFull,
        () ->
            "the queue is still full with %s commands and their arguments, so nothing was added"
                .formatted(submitted - completed));
  }

  private boolean trySubmit(@Nullable Signal awaited, BooleanSupplier writer) {
    lock.lock();
    try {
      checkOpen();
      advance();
      checkHealthy();
      Command command = new Command(packets.written(), arguments.end(), awaited);
      boolean added =
          pending.size() < depth
              && packets.hasRoomFor(PACKETS_OF_A_COMMAND)
              && writer.getAsBoolean();
      if (added) {
        pending.add(command);
        submitted = completed + pending.size();
      }
      return added;
    } finally {
      lock.unlock();
    }
  }

  public int pending() {
    checkOpen();
    long end = submitted;
    advance();
    checkHealthy();
    return (int) Math.max(0, end - completed);
  }

  public void await(Duration limit) throws InterruptedException, TimeoutException {
    KernelFaults.Wait wait = agent.faults.begin();
    long end = submitted;
    Polling.until(
        () -> {
          advance();
          checkOpen();
          checkHealthy();
          return completed >= end;
        },
        limit,
        () -> "the queue on the " + agent + " still has " + (end - completed) + " commands to do");
    agent.faults.throwAny(wait, KernelFaults.DEVICE);
  }

  @Override
  public long agentHandle() {
    return agent.handle;
  }

  @Override
  public KernelFaults faults() {
    return agent.faults;
  }

  @Override
  public boolean hasPassed(long commands) {
    return completed >= commands || destroyed;
  }

  @Override
  public void checkReachable(long commands) {
    advance();
    if (completed < commands) {
      checkHealthy();
    }
  }

  @Override
  public Mark mark() {
    return new Mark(this, submitted);
  }

  /** It also destroys a closed queue that has nothing more to run. */
  @Override
  public void advance() {
    lock.lock();
    try {
      if (destroyed) {
        return;
      }
      long done = COUNTER_START - hsa.hsa_signal_load_scacquire(counter);
      long known = completed;
      for (; known < done && !pending.isEmpty(); known++) {
        pending.remove();
      }
      completed = known;
      if (failure == null) {
        failure = findFailure();
      }
      if (closed && (pending.isEmpty() || failure != null)) {
        Reclaimer.quietly(this::destroy);
        destroyed = true;
      } else if (closed && !dropped && isStuck()) {
        dropped = true;
        Reclaimer.quietly(() -> packets.dropFrom(pending.element().packet(), counter));
      }
    } finally {
      lock.unlock();
    }
  }

  private @Nullable HsaException findFailure() {
    HsaException stopped = agent.failure();
    int status = packets.error();
    if (stopped != null || status == 0) {
      return stopped;
    }
    return new HsaException(
        "A queue on the %s has failed, and runs nothing more: %s"
            .formatted(agent, agent.engine.describe(status)),
        status);
  }

  /** An exception between a waitFor and its signal would else keep all memory from being freed. */
  private boolean isStuck() {
    Signal awaited = pending.element().awaited();
    return awaited != null && awaited.isHopeless();
  }

  private void checkHealthy() {
    HsaException known = failure;
    if (known != null) {
      throw new HsaException(String.valueOf(known.getMessage()), known.status());
    }
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("The queue is closed.");
    }
  }

  public void close() {
    lock.lock();
    try {
      if (closed) {
        return;
      }
      closed = true;
    } finally {
      lock.unlock();
    }
    agent.engine.reclaimer.remove(this);
  }

  private void destroy() {
    if (pending.isEmpty() && failure == null) {
      agent.rings.giveBack(packets);
    } else if (!agent.rings.retire(packets) && !pending.isEmpty()) {
      // The GPU still looks at the signal, and would go on if its memory came to hold a 0.
      Signal awaited = pending.element().awaited();
      if (awaited != null) {
        awaited.keepForever();
      }
    }
    hsa.hsa_signal_destroy(counter);
    hsa.hsa_amd_memory_pool_free(argumentMemory);
  }
}
