package dev.rocmloader.hip.internal.memory;

import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hip.internal.stream.Lifetime;
import dev.rocmloader.hip.internal.timeline.Timeline;
import dev.rocmloader.hsa.internal.launch.Label;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The buffers of one piece of work. Entering a stream through it puts the work behind all that it
 * conflicts with, and behind its buffers' initial contents. Threads may share one that none
 * changes.
 */
public final class Operands implements DeviceStream.Claim {
  /** It is kept, as every launch may need it until a wait has seen a buffer's contents arrive. */
  private static final Access[] READS_FIRST = Access.values();

  /** Whether the work runs code, which may follow the pointers in its buffers. */
  private final boolean code;

  private Region[] buffers = new Region[2];
  private Access[] accesses = new Access[2];
  private int count;

  private Operands(boolean code) {
    this.code = code;
  }

  /** For a kernel, or whatever may hold one. */
  public static Operands ofCode() {
    return new Operands(true);
  }

  /** For a copy or a fill. */
  public static Operands of(Region buffer, Access access) {
    return new Operands(false).add(buffer, access);
  }

  public Operands add(Region buffer, Access access) {
    if (count == buffers.length) {
      buffers = Arrays.copyOf(buffers, 2 * count);
      accesses = Arrays.copyOf(accesses, 2 * count);
    }
    buffers[count] = buffer;
    accesses[count++] = access;
    return this;
  }

  public void clear() {
    Arrays.fill(buffers, 0, count, null);
    count = 0;
  }

  public boolean isEmpty() {
    return count == 0;
  }

  /** As {@link DeviceStream#enter}. */
  public void enter(DeviceStream stream) {
    boolean plain = true;
    for (int i = 0; i < count; i++) {
      Allocation memory = buffers[i].allocation;
      plain &= !memory.initial.arePending() && !(code && memory.hasPointers());
    }
    try {
      if (plain || stream.capture() != null) {
        stream.enter(this);
      } else {
        withPointedTo().enterInitializing(stream);
      }
      if (code && stream.device.faults.arePossible()) {
        label(stream);
      }
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private void label(DeviceStream stream) {
    Label label = new Label();
    for (int i = 0; i < count; i++) {
      label.add(buffers[i].address, buffers[i].size, buffers[i].isWhole());
    }
    stream.device.driver.label(label.words(stream.timeline.id, stream.timeline.position()));
  }

  /** Enqueues work, which takes a stream of the runtime, or records it for a graph. */
  public void submit(DeviceStream stream, LongConsumer work) {
    enter(stream);
    try {
      if (stream.capture() == null) {
        work.accept(stream.handle());
      } else {
        record(stream, work, null);
      }
    } finally {
      stream.exit();
    }
  }

  /** Between an enter and an exit of a stream that is being captured. */
  public void record(DeviceStream stream, LongConsumer work, @Nullable Lifetime module) {
    Operands all = withPointedTo();
    List<BufferUse> uses = new ArrayList<>();
    for (int i = 0; i < all.count; i++) {
      all.buffers[i].checkOpen();
      uses.add(new BufferUse(all.buffers[i], all.accesses[i]));
    }
    ((WorkRecorder) Objects.requireNonNull(stream.capture())).add(stream, work, uses, module);
  }

  /** Between an enter and an exit: makes a close wait for a download's delivery. */
  public void noteDelivery(DeviceStream stream) {
    for (int i = 0; i < count; i++) {
      buffers[i].allocation.noteUnordered(stream.timeline);
    }
  }

  @Override
  public boolean tryOn(Timeline timeline) {
    boolean ordered = true;
    for (int i = 0; i < count; i++) {
      Region buffer = buffers[i];
      if (buffer.ordered) {
        boolean write = accesses[i] != Access.READ;
        ordered &= buffer.allocation.claim(timeline, buffer.address, buffer.size, write);
      } else {
        buffer.allocation.noteUnordered(timeline);
      }
      buffer.checkOpen(); // Last, so a racing close is seen here or sees the noted use.
    }
    return ordered;
  }

  private void enterInitializing(DeviceStream stream) {
    for (int i = 0; i < count; i++) {
      if (buffers[i].allocation.initial.arePending()) {
        initializeUnlessItCanRide(buffers[i], stream);
      }
    }
    stream.enter(this);
    try {
      // Reads go first, as a use that overwrites the same buffer would skip the contents.
      for (Access access : READS_FIRST) {
        for (int i = 0; i < count; i++) {
          if (accesses[i] == access && buffers[i].allocation.initial.arePending()) {
            buffers[i].allocation.initial.rideOn(stream.timeline, stream.device.driver, access);
          }
        }
      }
    } catch (RuntimeException | Error e) {
      stream.exit();
      throw e;
    }
  }

  /** Contents that rode with a part would make the other parts wait for that stream. */
  private static void initializeUnlessItCanRide(Region buffer, DeviceStream stream) {
    Allocation memory = buffer.allocation;
    boolean canCarry = stream.device == buffer.device() && !stream.timeline.isCaptured();
    if (canCarry && buffer.isWhole()) {
      return;
    } else if (memory.log.isEmpty() && !stream.timeline.isCaptured()) {
      memory.initializeOn(DeviceStream.side(buffer.device()));
    } else if (canCarry) {
      memory.initializeOn(stream);
    } else {
      memory.settle();
    }
  }

  /** Adds the buffers that uploaded records point to, at any depth. */
  private Operands withPointedTo() {
    boolean any = false;
    for (int i = 0; i < count; i++) {
      any |= code && buffers[i].mayHavePointers();
    }
    if (!any) {
      return this;
    }
    Operands all = ofCode();
    for (int i = 0; i < count; i++) {
      all.add(buffers[i], accesses[i]);
    }
    Set<Region> seen = new HashSet<>();
    for (int i = 0; i < all.count; i++) {
      Region table = all.buffers[i];
      table.pointers().forEach((offset, target) -> all.addTarget(table, offset, target, seen));
    }
    return all;
  }

  private void addTarget(Region table, long offset, Region target, Set<Region> seen) {
    if (target.isClosed()) {
      throw new IllegalStateException(
          String.format(
              Locale.ROOT,
              "The record at byte %d of %s points to a closed buffer. Overwrite that record first,"
                  + " or pass a slice without it.",
              offset,
              table));
    } else if (seen.add(target)) {
      add(target, Access.WRITE);
    }
  }
}
