package dev.rocmloader.emulator;

import dev.rocmloader.emulator.internal.driver.LaunchCounts;
import dev.rocmloader.emulator.internal.inspection.Tally;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What some launches, or one of their source lines, would cost a card. The counts are the same on
 * every run and every host, unless waves wait for each other in a loop.
 */
public final class KernelCounts {
  private final String name;
  private final Tally total = new Tally();
  private final List<KernelCounts> launches;
  private final Map<String, Tally> lines = new TreeMap<>(LaunchCounts.BY_PLACE);

  KernelCounts(LaunchCounts launch) {
    name = launch.kernel();
    launches = List.of();
    launch.byLine().forEach(this::add);
  }

  KernelCounts(List<KernelCounts> launches) {
    name = launches.stream().map(KernelCounts::name).distinct().collect(Collectors.joining(", "));
    this.launches = launches;
    launches.forEach(launch -> launch.lines.forEach(this::add));
  }

  private void add(String line, Tally tally) {
    total.add(tally);
    lines.computeIfAbsent(line, unused -> new Tally()).add(tally);
  }

  /** Returns the names of the kernels, or for a source line its file and number. */
  public String name() {
    return name;
  }

  /**
   * Returns the counts of each launch, in the order in which they ended. Those have no launches.
   */
  public List<KernelCounts> launches() {
    return launches;
  }

  /**
   * Returns the counts by places such as {@code sum.hip:7}, for code that was compiled with {@code
   * -g}.
   */
  public Map<String, KernelCounts> byLine() {
    Map<String, KernelCounts> all = new LinkedHashMap<>();
    lines.forEach(
        (line, tally) ->
            all.put(line, new KernelCounts(new LaunchCounts(line, Map.of(line, tally)))));
    all.remove("");
    return Collections.unmodifiableMap(all);
  }

  /** Returns how many instructions ran. One counts once for its whole wave. */
  public long instructions() {
    return total.instructions();
  }

  /** Returns how many instructions of a kind ran. */
  public long instructions(InstructionKind kind) {
    return total.instructions(kind);
  }

  /** Returns the bytes that threads read from global memory, apart from the kernels' arguments. */
  public long globalBytesRead() {
    return total.bytesRead;
  }

  /** Returns the bytes that threads wrote to global memory. An atomic both reads and writes. */
  public long globalBytesWritten() {
    return total.bytesWritten;
  }

  /**
   * Returns the lines of 128 bytes that each access to global memory touched, summed over the
   * accesses. It is lowest when neighbouring threads take neighbouring bytes.
   */
  public long cacheLines() {
    return total.cacheLines;
  }

  /** Returns the extra cycles that accesses to LDS need, with 32 banks of 4 bytes. */
  public long ldsBankConflicts() {
    return total.bankConflicts;
  }

  /**
   * Returns the share of lanes, from 0 to 1, that were inactive for vector and memory instructions.
   */
  public double idleLaneShare() {
    return total.idleShare();
  }

  /** Returns a table, with a row for each source line. */
  @Override
  public String toString() {
    return new LaunchCounts(name, lines).table();
  }
}
