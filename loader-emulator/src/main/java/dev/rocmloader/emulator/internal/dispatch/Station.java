package dev.rocmloader.emulator.internal.dispatch;

import dev.rocmloader.emulator.internal.inspection.Inspector;
import dev.rocmloader.emulator.internal.inspection.Observer;
import dev.rocmloader.emulator.internal.inspection.SiteCounts;
import dev.rocmloader.emulator.internal.inspection.ThreadTrace;
import dev.rocmloader.emulator.internal.memory.GlobalMemory;
import dev.rocmloader.emulator.internal.memory.LdsChecks;
import dev.rocmloader.emulator.internal.wave.Temporaries;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the workgroups of one launch on one thread share. */
record Station(
    Packet packet,
    KernelDescriptor kernel,
    Inspector.Start start,
    GlobalMemory memory,
    Temporaries temporaries,
    @Nullable SiteCounts counts,
    @Nullable ThreadTrace trace) {
  /** Null if nothing needs one. */
  @Nullable Inspector newInspector(@Nullable LdsChecks lds) {
    return counts == null && trace == null && start.rules().checks().isEmpty()
        ? null
        : new Inspector(start, lds);
  }

  List<Observer> observersOf(long block, Size3 size, Wave wave) {
    List<Observer> observers = counts == null ? List.of() : List.of(counts);
    long traced =
        trace != null && packet.blocks().indexOf(trace.block) == block
            ? size.indexOf(trace.thread)
            : -1;
    if (trace != null && traced >= 0 && traced / wave.size == wave.index) {
      observers =
          Stream.concat(observers.stream(), Stream.of(trace.ofLane((int) traced % wave.size)))
              .toList();
    }
    return observers;
  }
}
