package dev.rocmloader.hip.internal.memory;

import dev.rocmloader.hip.internal.driver.Driver;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A device's pinned memory, through which Java memory is copied. The driver thus never sees memory
 * that the collector can move or an arena can free. It grows by chunks, up to a limit.
 */
public final class Staging {
  /** Large enough for DMA at full rate; small enough that copying one does not hold up a GC. */
  public static final int CHUNK = 2 << 20;

  private static final int RESERVED = 8;

  /** Part of a chunk, or all of it. */
  public final class Piece {
    public final Chunk chunk;
    public final int start;

    private final Shelf shelf;

    private Piece(Chunk chunk, int start, Shelf shelf) {
      this.chunk = chunk;
      this.start = start;
      this.shelf = shelf;
    }

    public long address() {
      return chunk.address + start;
    }

    /** No DMA may be using it. */
    public void giveBack() {
      shelf.push(this);
      if (shelf == reserve) {
        reserved.release();
      }
    }
  }

  private final Driver driver;
  private final List<Shelf> shelves = new ArrayList<>();

  /** Only for streams with nothing ahead, so that a busy one cannot starve the others. */
  private final Shelf reserve = new Shelf(CHUNK, RESERVED);

  private final Semaphore reserved = new Semaphore(RESERVED);

  private Staging(Driver driver) {
    this.driver = driver;
    for (int size = 512; size <= 256 << 10; size *= 8) {
      shelves.add(new Shelf(size, 4));
    }
  }

  /** Up to 112 MiB, with the reserve. */
  static Staging forCopies(Driver driver) {
    Staging staging = new Staging(driver);
    staging.shelves.add(staging.new Shelf(CHUNK, 32));
    return staging;
  }

  /** Up to 32 MiB, in pieces of at most 256 KiB. */
  static Staging forSmallUploads(Driver driver) {
    return new Staging(driver);
  }

  /** Null if all that are large enough are in use. */
  public @Nullable Piece tryTake(long bytes) {
    for (Shelf shelf : shelves) {
      Piece piece = shelf.size >= bytes ? shelf.take() : null;
      if (piece != null) {
        return piece;
      }
    }
    return null;
  }

  /** Waits for a chunk. The caller must hold no other, and its stream must have caught up. */
  public Piece takeReserved() {
    reserved.acquireUninterruptibly();
    try {
      Piece piece = reserve.pop();
      return piece != null ? piece : reserve.grow();
    } catch (RuntimeException | Error e) {
      reserved.release();
      throw e;
    }
  }

  /** A stack: taking from the JDK's concurrent ones shows in the time of a small copy. */
  private record Pile(Piece top, @Nullable Pile rest) {}

  /** The pieces of one size. */
  private final class Shelf {
    final int size;

    private final AtomicReference<@Nullable Pile> free = new AtomicReference<>();
    private final Semaphore chunksLeft;

    Shelf(int size, int chunks) {
      this.size = size;
      chunksLeft = new Semaphore(chunks);
    }

    void push(Piece piece) {
      free.updateAndGet(rest -> new Pile(piece, rest));
    }

    @Nullable Piece pop() {
      Pile pile = free.getAndUpdate(all -> all == null ? null : all.rest);
      return pile == null ? null : pile.top;
    }

    @Nullable Piece take() {
      Piece piece = pop();
      if (piece != null || !chunksLeft.tryAcquire()) {
        return piece;
      }
      try {
        return grow();
      } catch (RuntimeException | Error e) {
        chunksLeft.release();
        throw e;
      }
    }

    Piece grow() {
      Chunk chunk = new Chunk(driver.allocatePinned(CHUNK), CHUNK);
      for (int at = size; at < CHUNK; at += size) {
        push(new Piece(chunk, at, this));
      }
      return new Piece(chunk, 0, this);
    }
  }
}
