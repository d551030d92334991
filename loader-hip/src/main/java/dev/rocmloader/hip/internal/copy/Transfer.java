package dev.rocmloader.hip.internal.copy;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.host.Failures;
import dev.rocmloader.hip.internal.driver.Boxes;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.events.Span;
import dev.rocmloader.hip.internal.memory.Access;
import dev.rocmloader.hip.internal.memory.DeviceMemory;
import dev.rocmloader.hip.internal.memory.JavaMemory;
import dev.rocmloader.hip.internal.memory.Operands;
import dev.rocmloader.hip.internal.memory.Region;
import dev.rocmloader.hip.internal.memory.Staging;
import dev.rocmloader.hip.internal.relay.Relay;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hip.internal.threads.Background;
import dev.rocmloader.hsa.internal.launch.KernelFaults;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One copy between Java memory and a buffer, in chunks through {@link Staging}. */
public final class Transfer {
  static final String WHAT = "copy to or from Java memory";

  /** One core cannot fill a PCIe link, so a large copy has several lanes. */
  private static final int MAX_LANES =
      Math.max(1, Math.min(6, Runtime.getRuntime().availableProcessors() / 2));

  private static final int CHUNKS_PER_LANE = 4;

  final DeviceMemory memory;

  /** As much of the buffer as is copied. */
  final Region buffer;

  final JavaMemory data;
  final DeviceStream stream;
  final boolean upload;
  final Operands operands;

  /** It holds whole elements, which as structs may have any size. */
  final int chunk;

  private final boolean wasNew;

  /** Whether any of it has been enqueued. */
  private volatile boolean begun;

  Transfer(
      DeviceMemory memory, Region buffer, JavaMemory data, DeviceStream stream, boolean upload) {
    buffer.checkOpen();
    buffer.checkFits(data.size());
    stream.checkSameDevice(buffer.device(), "buffer");
    if (!upload && !data.writable()) {
      throw new IllegalArgumentException("Cannot download into read-only memory.");
    }
    this.memory = memory;
    this.buffer = data.size() == buffer.size ? buffer : buffer.slice(0, data.size());
    this.data = data;
    this.stream = stream;
    this.upload = upload;
    wasNew = buffer.isNew();
    operands = Operands.of(this.buffer, upload ? Access.OVERWRITE : Access.READ);
    chunk = Staging.CHUNK - Staging.CHUNK % data.elementSize();
  }

  public static Transfer upload(
      DeviceMemory memory, Region target, JavaMemory source, DeviceStream stream) {
    return new Transfer(memory, target, source, stream, true);
  }

  public static Transfer download(
      DeviceMemory memory, Region source, JavaMemory target, DeviceStream stream) {
    return new Transfer(memory, source, target, stream, false);
  }

  /** Makes a buffer that holds a copy of the data. It waits for no kernel. */
  public static Region uploadToNewBuffer(DeviceMemory memory, JavaMemory data) {
    memory.device.timelines.defaultTimeline.finishCallbacks(); // A download may be filling it.
    Span span = Span.copy(memory.device.ordinal(), "upload", data.size());
    Region later = memory.tryUploadLater(data);
    Region buffer = later != null ? later : memory.allocate(data.size(), false, null);
    try {
      if (later == null) {
        upload(memory, buffer, data, DeviceStream.side(memory.device)).copy();
      }
      data.pointers().forEach(buffer::notePointer);
      buffer.setElements(data.elements());
    } catch (RuntimeException | Error e) {
      try {
        buffer.close();
      } catch (RuntimeException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw e;
    }
    span.end();
    return buffer;
  }

  /** Copies and waits, with a few chunks whatever the size. */
  public void run() {
    Driver.checkNotInCallback();
    stream.checkUncaptured(WHAT);
    KernelFaults.Wait wait = stream.device.faults.begin();
    // An earlier asynchronous download may still be writing this very data.
    stream.timeline.finishCallbacks();
    stream.timeline.callbacks.throwUnreported();
    Span span = span();
    copy();
    noteContents();
    span.end();
    stream.timeline.throwFaults(wait, stream.timeline.position());
  }

  Span span() {
    return Span.copy(stream.device.ordinal(), upload ? "upload" : "download", data.size());
  }

  void noteContents() {
    if (upload) {
      BufferCopies.replacePointers(buffer, buffer.size, data.pointers(), stream);
      buffer.noteElements(data.elements(), buffer.size);
    }
  }

  /** As {@link #run}, but it leaves what has gone wrong with earlier work for the next wait. */
  void copy() {
    AtomicLong next = new AtomicLong();
    long lanes = data.shared() ? data.size() / Staging.CHUNK / CHUNKS_PER_LANE : 1;
    if (buffer.isOnHost()) {
      catchUp(); // The runtime would wait for that itself, while we hold the stream's lock.
    }
    try {
      if (lanes <= 1) {
        lane(next);
      } else {
        inLanes(next, Math.min(lanes, MAX_LANES));
      }
    } catch (RuntimeException | Error e) {
      clearAfterFailure(e);
      throw e;
    }
  }

  /** A new buffer has skipped its zeros, and would show what the pool's memory held before. */
  void clearAfterFailure(Throwable reason) {
    try {
      if (upload && begun && wasNew) {
        BufferCopies.fill(buffer, 1, 0, stream);
      }
    } catch (RuntimeException e) {
      reason.addSuppressed(e);
    }
  }

  private void inLanes(AtomicLong next, long lanes) {
    List<CompletableFuture<Void>> others = new ArrayList<>();
    try {
      for (int lane = 1; lane < lanes; lane++) {
        others.add(CompletableFuture.runAsync(() -> lane(next), Background.POOL));
      }
    } catch (UnavailableException noThread) {
      // With no thread for another lane, the others copy its share.
    }
    CompletableFuture<Void> all =
        CompletableFuture.allOf(others.toArray(new CompletableFuture<?>[0]));
    try {
      lane(next);
    } finally {
      all.exceptionally(failure -> null).join(); // No lane may touch the data after the return.
    }
    try {
      all.join();
    } catch (CompletionException e) {
      throw Failures.fromOtherThread(e.getCause() != null ? e.getCause() : e);
    }
  }

  /** Keeps one chunk in flight while the processor works on the other. */
  private void lane(AtomicLong next) {
    Part flying = null;
    Part fresh = null;
    try {
      for (long offset = next.getAndAdd(chunk);
          offset < data.size();
          offset = next.getAndAdd(chunk)) {
        fresh = tryPart(offset);
        if (fresh == null) {
          finish(flying);
          flying = null;
          catchUp();
          fresh = new Part(offset, memory.staging.takeReserved());
        }
        if (upload && data.size() <= chunk && SlicedUpload.suits(data)) {
          new SlicedUpload(fresh).run();
        } else {
          fresh.stage();
          fresh.enterAndSend(0, fresh.size);
        }
        finish(flying);
        flying = fresh;
      }
      finish(flying);
    } catch (RuntimeException | Error e) {
      next.set(data.size());
      for (Part part : new Part[] {flying, fresh}) {
        if (part != null) {
          part.abandon(e);
        }
      }
      throw e;
    }
  }

  /** Waits for all that the copy follows, so that it keeps a reserved chunk only briefly. */
  private void catchUp() {
    long ahead;
    Operands.of(buffer, upload ? Access.WRITE : Access.READ).enter(stream);
    try {
      ahead = stream.timeline.position();
      stream.timeline.expectWait();
    } finally {
      stream.exit();
    }
    stream.timeline.await(ahead);
  }

  private void finish(@Nullable Part part) {
    if (part != null) {
      stream.timeline.await(part.position);
      part.deliver();
      part.giveBack();
    }
  }

  /** Null if the staging memory is all in use. */
  @Nullable Part tryPart(long offset) {
    Staging.Piece piece = memory.staging.tryTake(sizeAt(offset));
    return piece == null ? null : new Part(offset, piece);
  }

  private int sizeAt(long offset) {
    return (int) Math.min(chunk, data.size() - offset);
  }

  /** A chunk's worth of the copy. */
  final class Part {
    final int size;

    private final long offset;
    private final Staging.Piece piece;
    private long position;
    private boolean held = true;

    private Part(long offset, Staging.Piece piece) {
      this.offset = offset;
      this.piece = piece;
      size = sizeAt(offset);
    }

    /** A wait follows the bytes that end the part. */
    void enterAndSend(int from, int bytes) {
      operands.enter(stream);
      try {
        stream.checkUncaptured(WHAT);
        send(from, bytes, null);
        if (from + bytes == size) {
          stream.timeline.expectWait();
        }
      } finally {
        stream.exit();
      }
    }

    void stage() {
      if (upload) {
        data.read(offset, piece.chunk, piece.start, size);
      }
    }

    /** Past the caches, which is faster unless several lanes are using up the memory's rate. */
    void stageSlice(int from, int bytes) {
      data.readUncached(offset + from, piece.chunk, piece.start + from, bytes);
    }

    /** The caller has entered the stream. A relay keeps a host buffer's copy from waiting. */
    void send(int from, int bytes, @Nullable Relay relay) {
      long remote = buffer.copyAddress + offset + from;
      long local = piece.address() + from;
      position = stream.timeline.position();
      begun = true;
      Driver driver = stream.device.driver;
      long to = upload ? remote : local;
      long source = upload ? local : remote;
      if (relay != null) {
        relay.copy(Boxes.flat(to, bytes), Boxes.flat(source, bytes), false, stream.handle());
      } else if (buffer.isOnHost()) {
        driver.copy(to, source, bytes, stream.handle());
      } else if (upload) {
        driver.copyToDevice(remote, local, bytes, stream.handle());
      } else {
        driver.copyToHost(local, remote, bytes, stream.handle());
      }
    }

    void deliver() {
      if (!upload) {
        data.write(offset, piece.chunk, piece.start, size);
      }
    }

    /** If the wait fails too, the piece stays in use until the copy is seen to have ended. */
    void abandon(Throwable reason) {
      if (held) {
        held = false;
        stream.timeline.whenReached(position, piece::giveBack);
        try {
          stream.timeline.await(position);
        } catch (RuntimeException e) {
          reason.addSuppressed(e);
        }
      }
    }

    void giveBack() {
      if (held) {
        held = false;
        piece.giveBack();
      }
    }
  }
}
