package dev.rocmloader.emulator.internal.inspection;

import dev.rocmloader.emulator.InstructionKind;
import dev.rocmloader.emulator.internal.effects.Effects;
import dev.rocmloader.emulator.internal.memory.Traffic;
import java.util.Arrays;
import java.util.stream.LongStream;

/** The counts of one instruction, or the sum of several. */
@SuppressWarnings("EnumOrdinal") // Indexes an array that never leaves the process.
public final class Tally {
  private final long[] instructions = new long[InstructionKind.values().length];

  public long bytesRead;
  public long bytesWritten;
  public long cacheLines;
  public long bankConflicts;

  /** Over the instructions that each lane runs for itself: all lanes, and the inactive ones. */
  private long lanes;

  private long idleLanes;

  public long instructions(InstructionKind kind) {
    return instructions[kind.ordinal()];
  }

  public long instructions() {
    return LongStream.of(instructions).sum();
  }

  public double idleShare() {
    return lanes == 0 ? 0 : (double) idleLanes / lanes;
  }

  void add(Effects effects, int waveSize, long exec, Traffic traffic) {
    InstructionKind kind = effects.kind;
    instructions[kind.ordinal()]++;
    bytesRead += traffic.bytesRead;
    bytesWritten += traffic.bytesWritten;
    cacheLines += traffic.cacheLines;
    bankConflicts += traffic.bankConflicts;
    if (kind == InstructionKind.VECTOR
        || kind == InstructionKind.LDS
        || (kind == InstructionKind.MEMORY && effects.counter != Effects.Counter.SCALARS)) {
      lanes += waveSize;
      idleLanes += waveSize - Long.bitCount(exec);
    }
  }

  /** Returns this. */
  public Tally add(Tally other) {
    Arrays.setAll(instructions, i -> instructions[i] + other.instructions[i]);
    bytesRead += other.bytesRead;
    bytesWritten += other.bytesWritten;
    cacheLines += other.cacheLines;
    bankConflicts += other.bankConflicts;
    lanes += other.lanes;
    idleLanes += other.idleLanes;
    return this;
  }
}
