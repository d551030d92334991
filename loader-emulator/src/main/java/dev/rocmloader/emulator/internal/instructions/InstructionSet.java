package dev.rocmloader.emulator.internal.instructions;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.forms.LaneOperation;
import dev.rocmloader.emulator.internal.forms.Meaning;
import dev.rocmloader.emulator.internal.forms.Table;
import dev.rocmloader.emulator.internal.wave.Instruction;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the disassembler's text into something that runs. */
public final class InstructionSet {
  private static final Table TABLE = new Table();

  /**
   * Each takes the JVM milliseconds, so these wait until a name is missing, in the order of use.
   */
  private static final Queue<Consumer<Table>> RARER =
      new ArrayDeque<>(
          List.of(
              t -> {
                Conversions.define(t);
                CrossLane.define(t);
                Division.define(t);
                Transcendentals.define(t);
              },
              t -> {
                Atomics.define(t);
                PackedMath.define(t);
                DotProducts.define(t);
                HardwareRegisters.define(t);
                TransposedLoads.define(t);
                GridBarriers.define(t);
                CubeMaps.define(t);
              }));

  static {
    ScalarArithmetic.define(TABLE);
    ProgramFlow.define(TABLE);
    IntegerArithmetic.define(TABLE);
    BitOperations.define(TABLE);
    Moves.define(TABLE);
    Comparisons.define(TABLE);
    FloatArithmetic.define(TABLE);
    LoadsAndStores.define(TABLE);
    ScalarMemory.define(TABLE);
  }

  private InstructionSet() {}

  /**
   * Translates a line, of which {@code word} is the first 32 bits of the encoding.
   *
   * @throws KernelFault if any part of it is unknown
   */
  public static Instruction translate(String text, int word, Generation generation) {
    String[] halves = text.split(" :: ", -1);
    if (halves.length == 2) {
      return LaneOperation.together(half(halves[0], generation), half(halves[1], generation));
    }
    Syntax syntax = new Syntax(text, word, generation);
    Meaning meaning = find(syntax.name());
    if (meaning == null) {
      throw KernelFault.unknown("the instruction " + syntax.name());
    }
    Instruction instruction = meaning.translate(syntax);
    syntax.requireAllTaken();
    return Assertions.listeningTo(instruction, syntax);
  }

  private static synchronized @Nullable Meaning listed(String name) {
    while (TABLE.find(name) == null && !RARER.isEmpty()) {
      RARER.remove().accept(TABLE);
    }
    return TABLE.find(name);
  }

  /** Some families are too large to list, or give a listed name a second meaning. */
  private static @Nullable Meaning find(String name) {
    Meaning listed = listed(name);
    return Stream.of(
            FormattedBuffers.find(name),
            Buffers.find(name, listed),
            LoadsToLds.find(name, listed),
            listed,
            MatrixProducts.find(name),
            ScaledConversions.find(name),
            ScalarMemory.find(name))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** A half of a dual instruction is an ordinary one, though a select does not print its mask. */
  private static LaneOperation half(String text, Generation generation) {
    String plain = text.replace("v_dual_", "v_");
    boolean selects = plain.startsWith("v_cndmask") && !plain.endsWith("vcc_lo");
    if (translate(selects ? plain + ", vcc" : plain, 0, generation) instanceof LaneOperation half) {
      return half;
    }
    throw KernelFault.unknown("the dual instruction " + text);
  }
}
