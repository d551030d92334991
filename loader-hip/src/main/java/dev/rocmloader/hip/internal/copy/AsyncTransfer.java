package dev.rocmloader.hip.internal.copy;

import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.events.Span;
import dev.rocmloader.hip.internal.memory.Allocation;
import dev.rocmloader.hip.internal.memory.DeviceMemory;
import dev.rocmloader.hip.internal.memory.Pool;
import dev.rocmloader.hip.internal.memory.Region;
import dev.rocmloader.hip.internal.memory.Staging;
import dev.rocmloader.hip.internal.relay.Relay;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hip.internal.stream.Lifetime;
import dev.rocmloader.hip.internal.timeline.Delivery;
import dev.rocmloader.hip.internal.timeline.Fence;
import dev.rocmloader.hip.internal.timeline.Timeline;
import dev.rocmloader.hip.internal.timeline.WorkFuture;
import dev.rocmloader.hsa.internal.launch.KernelFaults;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A copy that does not wait for its stream. Meanwhile the data lies in staging memory or, where
 * that would take too much, in a spare block of device memory.
 */
public final class AsyncTransfer {
  /** From here, several lanes read the data faster than one thread can stage it. */
  private static final long LARGE = 8L * Staging.CHUNK;

  private final DeviceMemory memory;
  private final Transfer transfer;
  private final DeviceStream stream;
  private final long size;

  private AsyncTransfer(Transfer transfer) {
    this.transfer = transfer;
    memory = transfer.memory;
    stream = transfer.stream;
    size = transfer.data.size();
  }

  public static CompletableFuture<Void> start(Transfer transfer) {
    Span span = transfer.span();
    CompletableFuture<Void> done = new AsyncTransfer(transfer).enqueue();
    transfer.noteContents();
    span.end();
    return done;
  }

  private CompletableFuture<Void> enqueue() {
    if (!transfer.upload && transfer.data.isConfined()) {
      throw new IllegalArgumentException(
          "Cannot download asynchronously into a confined arena, as another thread delivers the"
              + " data. Use a shared, automatic or global arena, or download instead.");
    }
    Driver.checkNotInCallback();
    stream.checkUncaptured(Transfer.WHAT);
    CompletableFuture<Void> done = size < LARGE ? staged() : null;
    if (done == null
        && !(transfer.upload && transfer.buffer.isIdle() && stream.hasNothingAhead())) {
      done = throughDeviceMemory();
    }
    if (done == null) {
      stream.timeline.finishCallbacks(); // An earlier download must not overwrite this one.
      transfer.copy();
      done = stream.whenDone();
    }
    return done;
  }

  private @Nullable CompletableFuture<Void> staged() {
    Relay relay = size > 0 && transfer.buffer.isOnHost() ? Routes.onHost(stream) : null;
    List<Transfer.Part> parts = new ArrayList<>();
    Runnable giveBack = () -> parts.forEach(Transfer.Part::giveBack);
    try {
      for (long offset = 0; offset < size; offset += transfer.chunk) {
        Transfer.Part part = transfer.tryPart(offset);
        if (part == null) {
          giveBack.run();
          return null;
        }
        parts.add(part);
      }
      parts.forEach(Transfer.Part::stage);
      return submit(
          () -> parts.forEach(part -> part.send(0, part.size, relay)),
          new Delivery(() -> parts.forEach(Transfer.Part::deliver), false, giveBack));
    } catch (RuntimeException | Error e) {
      parts.forEach(part -> part.abandon(e));
      transfer.clearAfterFailure(e);
      throw e;
    }
  }

  private @Nullable CompletableFuture<Void> throughDeviceMemory() {
    Pool.Block block = memory.pool.tryTakeSpare(size);
    if (block == null) {
      return null;
    }
    DeviceStream side = DeviceStream.side(memory.device);
    Runnable giveBack = () -> memory.pool.giveSpare(block, Fence.NONE);
    try {
      Lifetime unclosed = new Lifetime(memory.device, "buffer", () -> {});
      Region spare = Region.of(Allocation.ready(unclosed, block.address, size));
      Transfer aside = new Transfer(memory, spare, transfer.data, side, transfer.upload);
      long own = transfer.buffer.copyAddress;
      long target = transfer.upload ? own : block.address;
      long source = transfer.upload ? block.address : own;
      if (transfer.upload) {
        aside.copy();
      }
      return submit(
          () -> stream.device.driver.copy(target, source, size, stream.handle()),
          new Delivery(aside::copy, true, giveBack));
    } catch (RuntimeException | Error e) {
      Fence work = Fence.NONE.and(side.timeline, side.timeline.position());
      memory.pool.giveSpare(block, work.and(stream.timeline, stream.timeline.position()));
      throw e;
    }
  }

  /** An upload has only the delivery's clean-up. */
  private CompletableFuture<Void> submit(Runnable work, Delivery delivery) {
    KernelFaults.Wait wait = stream.device.faults.begin();
    transfer.operands.enter(stream);
    try {
      stream.checkUncaptured(Transfer.WHAT);
      work.run();
      Timeline timeline = stream.timeline;
      if (!transfer.upload) {
        transfer.operands.noteDelivery(stream);
        return WorkFuture.of(timeline, delivery, wait);
      }
      CompletableFuture<Void> done = WorkFuture.of(timeline, null, wait);
      timeline.whenReached(timeline.position(), delivery.cleanUp());
      return done;
    } finally {
      stream.exit();
    }
  }
}
