package dev.rocmloader.emulator.internal.dispatch;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.emulator.internal.checks.Check;
import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.checks.Rules;
import dev.rocmloader.emulator.internal.chips.EmulatedChip;
import dev.rocmloader.emulator.internal.inspection.SiteCounts;
import dev.rocmloader.emulator.internal.inspection.Tally;
import dev.rocmloader.emulator.internal.inspection.ThreadTrace;
import dev.rocmloader.emulator.internal.memory.Allocations;
import dev.rocmloader.emulator.internal.memory.GlobalChecks;
import dev.rocmloader.emulator.internal.memory.GlobalMemory;
import dev.rocmloader.emulator.internal.memory.GridSync;
import dev.rocmloader.emulator.internal.races.LaunchHistory;
import dev.rocmloader.emulator.internal.races.Race;
import dev.rocmloader.emulator.internal.races.RaceFinder;
import dev.rocmloader.emulator.internal.wave.Temporaries;
import dev.rocmloader.target.internal.types.MangledName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One dispatch, from its packet to its end. Threads take its workgroups in order, as a GPU does, so
 * a workgroup that waits for an earlier one cannot starve it.
 */
public final class KernelRun {
  /**
   * While its workgroups poll memory, a thread starts one more after each round of turns, as they
   * may be waiting for it. It stops at about as many waves, and as much LDS, as the largest GPU
   * holds.
   */
  private static final int MOST_WAVES = 8192;

  private static final int MOST_LDS = 20 << 20;

  /** How long the runtime may be kept from freeing memory. */
  private static final long HOLD_NANOS = 2_000_000;

  /** After a fault, earlier blocks get some more turns, so that each run reports the same one. */
  private static final int LAST_TURNS = 16;

  private static final int MOST_THREADS_IN_A_BLOCK = 1024;

  /** A thread takes short blocks several at a time, or all threads would share each cache line. */
  private static final int MOST_TAKEN = 64;

  private static final long SHORT_NANOS = 200_000;

  private static final ThreadLocal<Temporaries> TEMPORARIES =
      ThreadLocal.withInitial(Temporaries::new);

  private final Packet packet;
  private final EmulatedChip chip;
  private final Allocations allocations;
  private final Rules rules;
  private final LongSupplier threadTime;
  private final Program program;
  private final GridSync grid = new GridSync();
  private final AtomicLong nextBlock = new AtomicLong();
  private final AtomicReference<@Nullable Incident> incident = new AtomicReference<>();
  private final LaunchHistory history = new LaunchHistory();
  private final @Nullable ThreadTrace trace;

  /** Null unless it is counted. */
  private @Nullable Map<Long, Tally> bySite;

  private int threads = 1;
  private volatile long entry;
  private volatile int waveSize;

  /**
   * Prepares a dispatch.
   *
   * @param threadTime the calling thread's CPU time in nanoseconds, so that neither a busy machine
   *     nor a debugger brings a block nearer to its limit
   */
  public KernelRun(
      Packet packet,
      Decoder decoder,
      Allocations allocations,
      Rules rules,
      LongSupplier threadTime) {
    this.threadTime = threadTime;
    this.packet = packet;
    this.allocations = allocations;
    this.rules = rules;
    chip = decoder.chip();
    program = new Program(decoder);
    trace = ThreadTrace.fromSetting(packet.kernel());
  }

  /** Before it runs. */
  public void count() {
    bySite = new ConcurrentHashMap<>();
  }

  /** After it has run. Instructions without a source line are under the empty text. */
  public Map<String, Tally> countsByLine(SourceLines lines) {
    Map<Long, Tally> all = Objects.requireNonNull(bySite);
    Map<Long, String> found = lines.at(all.keySet());
    Map<String, Tally> byLine = new HashMap<>();
    all.forEach(
        (site, tally) ->
            byLine.computeIfAbsent(innermost(found, site), line -> new Tally()).add(tally));
    return byLine;
  }

  private static String innermost(Map<Long, String> lines, long site) {
    return lines.getOrDefault(site, "").split(", called from ", 2)[0];
  }

  /** Runs it on this thread and on some more. Gives what ended it early, or null. */
  public @Nullable String run(Executor helpers, int threads, SourceLines lines) {
    if (packet.block().volume() < 1 || packet.block().volume() > MOST_THREADS_IN_A_BLOCK) {
      note(Incident.outsideBlocks(new KernelFault("has blocks of " + packet.block() + " threads")));
    } else {
      this.threads = threads;
      spread(helpers);
    }
    Race suspect = history.unexcused();
    if (suspect != null && incident.get() == null) {
      note(Incident.of(suspect, packet, waveSize, allocations));
    }
    if (trace != null) {
      log(trace, lines.at(trace.sites()));
    }
    Incident first = incident.get();
    if (first == null) {
      return null;
    }
    Map<Long, String> found =
        lines.at(first.places().stream().map(Incident.Place::address).toList());
    return first.describe(
        packet.kernel(), chip.name(), address -> describe(address, found.get(address)));
  }

  private void log(ThreadTrace traced, Map<Long, String> lines) {
    Log.info(
        "Thread %s of block %s in the kernel %s:%s"
            .formatted(
                new Size3(traced.thread[0], traced.thread[1], traced.thread[2]),
                new Size3(traced.block[0], traced.block[1], traced.block[2]),
                MangledName.nameOrSymbol(packet.kernel()),
                traced.describe(
                    site ->
                        "%-20s %s"
                            .formatted(
                                lines.containsKey(site)
                                    ? innermost(lines, site)
                                    : "0x" + Long.toHexString(site - entry),
                                program.textAt(site)))));
  }

  private void spread(Executor helpers) {
    List<CompletableFuture<?>> others = new ArrayList<>();
    try {
      for (int i = 1; i < Math.min(threads, packet.blocks().volume()); i++) {
        others.add(CompletableFuture.runAsync(this::work, helpers));
      }
    } catch (UnavailableException noThread) {
      // Fewer threads do the same work.
    }
    work();
    others.forEach(CompletableFuture::join);
  }

  private void work() {
    RaceFinder races = rules.has(Check.RACES) ? new RaceFinder(history, chip.generation()) : null;
    GlobalMemory memory =
        new GlobalMemory(
            allocations,
            grid,
            new GlobalChecks(rules, races, packet.arguments(), chip.dropsFloatAtomics()));
    Map<Long, Tally> all = bySite;
    SiteCounts counts = all == null ? null : new SiteCounts();
    try {
      KernelDescriptor kernel = new KernelDescriptor(packet, chip, memory);
      entry = kernel.entry;
      waveSize = kernel.waveSize;
      new BlockRunner(
              new Station(
                  packet,
                  kernel,
                  kernel.inspection(rules, packet, memory),
                  memory,
                  TEMPORARIES.get(),
                  counts,
                  trace))
          .run();
      if (all != null && counts != null) {
        counts.bySite.forEach((site, tally) -> all.merge(site, tally, Tally::add));
      }
    } catch (Race race) {
      note(Incident.of(race, packet, waveSize, allocations));
    } catch (RuntimeException | Error e) {
      note(Incident.outsideBlocks(e));
    } finally {
      memory.release();
    }
  }

  private void note(Incident next) {
    incident.updateAndGet(known -> known == null || next.block() < known.block() ? next : known);
  }

  private String describe(long address, @Nullable String line) {
    String text = program.textAt(address);
    long offset = address - entry;
    return (line == null ? "" : line + ", ")
        + (text == null ? "" : "\"" + text + "\", ")
        + (offset < 0 ? "offset -0x" : "offset 0x")
        + Long.toHexString(Math.abs(offset))
        + " from the kernel's start";
  }

  /** One thread's workgroups, which exist only while they run. */
  private final class BlockRunner {
    private final Station station;
    private final Deque<Workgroup> resident = new ArrayDeque<>();
    private final long blocks = packet.blocks().volume();
    private @Nullable Workgroup spare;
    private long heldSince = System.nanoTime();
    private long clock = threadTime.getAsLong();

    // The blocks that it has taken and not started, how many it took, and when.
    private long next;
    private long end;
    private long taken = 1;
    private long takenAt = heldSince - SHORT_NANOS;

    BlockRunner(Station station) {
      this.station = station;
    }

    void run() {
      for (int turnsLeft = LAST_TURNS; turnsLeft > 0; ) {
        Incident known = incident.get();
        if (known != null && (next == end || next > known.block() || !resident.isEmpty())) {
          turnsLeft--;
        } else if (wantsAnother()) {
          startAnother();
        }
        if (resident.isEmpty()) {
          return;
        }
        for (int left = resident.size(); left > 0; left--) {
          Workgroup group = resident.remove();
          if (goesOn(group)) {
            resident.add(group);
          } else {
            spare = group;
          }
        }
      }
    }

    private boolean wantsAnother() {
      Workgroup some = resident.peek();
      return some == null
          || (resident.size() * some.waveCount() < MOST_WAVES
              && (long) resident.size() * packet.ldsSize() < MOST_LDS
              && resident.stream().anyMatch(Workgroup::isPolling));
    }

    private void startAnother() {
      if (next == end) {
        take();
      }
      if (next < blocks) {
        Workgroup group = Workgroup.of(station, next++, spare);
        spare = null;
        group.began = clock;
        resident.add(group);
      }
    }

    private void take() {
      long now = System.nanoTime();
      boolean more = resident.isEmpty() && now - takenAt < SHORT_NANOS;
      long share = Math.min(MOST_TAKEN, (blocks - end) / (4L * threads));
      taken = Math.max(1, Math.min(share, more ? 2 * taken : taken / 2));
      takenAt = now;
      next = nextBlock.getAndAdd(taken);
      end = next + taken;
    }

    private boolean goesOn(Workgroup group) {
      Incident known = incident.get();
      if (known != null && known.block() < group.index) {
        return false;
      }
      boolean ended = group.takeTurn(program);
      passTime();
      Incident found = group.incident();
      // After a fault, a block may only be waiting for the one that had it.
      if (!ended && known == null && clock - group.began > rules.limitNanos()) {
        found =
            group.interrupted(
                "had a block that ran for over "
                    + rules.limitInSeconds()
                    + " s of CPU time, the limit that the setting watchdog gives");
      }
      if (found != null) {
        note(found);
      }
      return !ended && found == null;
    }

    private void passTime() {
      long now = System.nanoTime();
      if (now - heldSince > HOLD_NANOS) {
        station.memory().release();
        heldSince = now;
        clock = threadTime.getAsLong();
      }
    }
  }
}
