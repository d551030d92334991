package dev.rocmloader.emulator.internal.driver;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.ffi.CStrings;
import dev.rocmloader.core.internal.ffi.Cell;
import dev.rocmloader.core.internal.host.Threads;
import dev.rocmloader.emulator.internal.checks.Check;
import dev.rocmloader.emulator.internal.checks.Rules;
import dev.rocmloader.emulator.internal.chips.EmulatedChip;
import dev.rocmloader.emulator.internal.decode.Disassembler;
import dev.rocmloader.emulator.internal.dispatch.Decoder;
import dev.rocmloader.emulator.internal.dispatch.KernelRun;
import dev.rocmloader.emulator.internal.dispatch.Packet;
import dev.rocmloader.emulator.internal.dispatch.Rehearsal;
import dev.rocmloader.emulator.internal.dispatch.Size3;
import dev.rocmloader.emulator.internal.dispatch.SourceLines;
import dev.rocmloader.emulator.internal.memory.Allocations;
import dev.rocmloader.emulator.internal.memory.Extent;
import dev.rocmloader.hip.internal.compile.CachedListing;
import dev.rocmloader.target.internal.types.MangledName;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Takes each kernel that a queue reaches, and runs it on a thread of its own, so queues overlap.
 */
final class KernelQueues {
  // The fields of struct kernel_job in simulator.h, which starts with the packet.
  private static final int BLOCK = 4;
  private static final int THREADS = 12;
  private static final int SCRATCH_SIZE = 24;
  private static final int LDS_SIZE = 28;
  private static final int DESCRIPTOR = 32;
  private static final int ARGUMENTS = 40;
  private static final int PACKET_ADDRESS = 64;
  private static final int QUEUE_ADDRESS = 72;
  private static final int DISPATCH_ID = 80;
  private static final int TICK = 88;
  private static final int GPU = 100;
  private static final int LOCATION = 104;
  private static final int OWNER = 112;
  private static final int SLICES = 136;
  private static final int NAME = SLICES + 32 * 2 * Long.BYTES;
  private static final int NAME_SIZE = 1024;

  private final DriverApi driver;
  private final EmulatorService.Listener listener;
  private final SourceLines lines;
  private final List<Decoder> decoders;
  private final Executor threads = Threads.cached("rocm-emulator");

  /** Takes the chip of each simulated GPU. */
  KernelQueues(DriverApi driver, List<EmulatedChip> chips, EmulatorService.Listener listener) {
    this.listener = listener;
    this.driver = driver;
    lines = new ComgrSymbolizer(driver);
    Disassembler disassembler = new ComgrDisassembler();
    Map<String, Decoder> shared = new HashMap<>();
    decoders =
        chips.stream()
            .map(
                chip ->
                    shared.computeIfAbsent(chip.name(), name -> new Decoder(chip, disassembler)))
            .toList();
  }

  /** Unless another copy has. The thread comes first, as kernels would wait for it forever. */
  void start() {
    CompletableFuture<Boolean> isOurs = new CompletableFuture<>();
    threads.execute(
        () -> {
          if (isOurs.join()) {
            CachedListing.prepare();
            Rehearsal.run();
            serve();
          }
        });
    isOurs.complete(driver.rocm_simulator_start_emulating() != 0);
    if (isOurs.join()) {
      Counting.allow();
    }
  }

  private void serve() {
    while (true) {
      Cell job = new Cell(NAME + NAME_SIZE);
      while (driver.rocm_simulator_next_kernel(job) == 0) {
        // Each wait is short, so that the JVM can exit.
      }
      try {
        threads.execute(() -> run(job));
      } catch (UnavailableException noThread) {
        run(job);
      }
    }
  }

  private void run(Cell job) {
    for (boolean more = true; more; ) {
      more = driver.rocm_simulator_finish_kernel(job, outcomeOf(job)) != 0;
    }
  }

  /** Gives the fault or an empty text, whatever happens, or every wait for it would hang. */
  private String outcomeOf(Cell job) {
    String fault = null;
    try {
      fault = faultOf(job);
      if (fault != null) {
        listener.failed(fault);
      }
      return Objects.requireNonNullElse(fault, "");
    } catch (RuntimeException | Error e) {
      return fault != null
          ? fault
          : "The emulator failed, and did not run a kernel to its end: " + e;
    }
  }

  private @Nullable String faultOf(Cell job) {
    ByteBuffer fields = job.buffer();
    Packet packet = packet(job);
    KernelRun run;
    try {
      // The settings are read for each kernel, so that one test can change them.
      Rules rules = Rules.fromSettings(packet.kernel());
      Allocations allocations =
          new DriverAllocations(driver, fields.getLong(TICK), rules.has(Check.BOUNDS));
      run =
          new KernelRun(
              packet,
              decoders.get(fields.getInt(GPU)),
              allocations,
              rules,
              driver::rocm_simulator_thread_time);
    } catch (IllegalArgumentException e) {
      return e.getMessage();
    }
    List<Counting> counters = Counting.of(fields.getLong(LOCATION), fields.getLong(OWNER));
    if (!counters.isEmpty()) {
      run.count();
    }
    listener.starts(packet);
    String fault = run.run(threads, Runtime.getRuntime().availableProcessors(), lines);
    if (!counters.isEmpty()) {
      LaunchCounts counts =
          new LaunchCounts(MangledName.nameOrSymbol(packet.kernel()), run.countsByLine(lines));
      counters.forEach(counter -> counter.add(counts));
    }
    return fault;
  }

  private static Packet packet(Cell job) {
    ByteBuffer fields = job.buffer();
    List<Extent> slices = new ArrayList<>();
    for (int at = SLICES; at < NAME && fields.getLong(at) != 0; at += 2 * Long.BYTES) {
      slices.add(new Extent(fields.getLong(at), fields.getLong(at + Long.BYTES), true));
    }
    return new Packet(
        CStrings.text(job.array(), NAME, NAME_SIZE),
        new Size3(
            unsigned(fields, THREADS),
            unsigned(fields, THREADS + 4),
            unsigned(fields, THREADS + 8)),
        new Size3(fields.getChar(BLOCK), fields.getChar(BLOCK + 2), fields.getChar(BLOCK + 4)),
        fields.getInt(SCRATCH_SIZE),
        fields.getInt(LDS_SIZE),
        fields.getLong(DESCRIPTOR),
        fields.getLong(ARGUMENTS),
        fields.getLong(PACKET_ADDRESS),
        fields.getLong(QUEUE_ADDRESS),
        fields.getLong(DISPATCH_ID),
        slices);
  }

  private static long unsigned(ByteBuffer fields, int offset) {
    return Integer.toUnsignedLong(fields.getInt(offset));
  }
}
