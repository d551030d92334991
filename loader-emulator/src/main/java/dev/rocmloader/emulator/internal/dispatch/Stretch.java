package dev.rocmloader.emulator.internal.dispatch;

import dev.rocmloader.emulator.InstructionKind;
import dev.rocmloader.emulator.internal.dispatch.Decoder.Decoded;
import dev.rocmloader.emulator.internal.effects.Effects;
import dev.rocmloader.emulator.internal.effects.JointEffects;
import dev.rocmloader.emulator.internal.forms.Branch;
import dev.rocmloader.emulator.internal.forms.LaneOperation;
import dev.rocmloader.emulator.internal.forms.ScalarOperation;
import dev.rocmloader.emulator.internal.inspection.Inspector;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Busy instructions that only compute, up to a branch. They are inspected and run as one. */
final class Stretch {
  /** Stands where none starts. No turn is long enough for it. */
  static final Stretch NONE = new Stretch(List.of(), 0, 0, Integer.MAX_VALUE);

  private static final int LONGEST = 64;

  /** How many instructions it has. */
  final int length;

  final JointEffects joint;

  // These leave out the instructions without effect.
  private final Instruction[] instructions;
  private final Effects[] effects;
  private final long[] addresses;

  private final long end;

  private Stretch(List<Decoded> all, long start, long end, int length) {
    this.length = length;
    this.end = end;
    List<Effects> each = new ArrayList<>();
    int count = 0;
    for (Decoded decoded : all) {
      each.add(decoded.effects());
      count += decoded.instruction() == Instruction.NOTHING ? 0 : 1;
    }
    joint = new JointEffects(each);
    instructions = new Instruction[count];
    effects = new Effects[count];
    addresses = new long[count];
    int at = 0;
    long address = start;
    for (Decoded decoded : all) {
      if (decoded.instruction() != Instruction.NOTHING) {
        instructions[at] = decoded.instruction();
        effects[at] = decoded.effects();
        addresses[at++] = address;
      }
      address += decoded.size();
    }
  }

  static Stretch at(CodePage page, long start) {
    List<Decoded> all = new ArrayList<>();
    long end = start;
    for (boolean open = true; open && all.size() < LONGEST && page.has(end); ) {
      Decoded next = page.instructions[page.slotOf(end)];
      open = next != null && next.effects().onlyComputes;
      if (next != null && open) {
        all.add(next);
        end += next.size();
        open = next.effects().kind != InstructionKind.BRANCH;
      }
    }
    return all.isEmpty() ? NONE : new Stretch(all, start, end, all.size());
  }

  /** Takes an inspector that admits it. A fault leaves the wave at the instruction. */
  void run(Wave wave, @Nullable Inspector inspector) {
    Inspector follower = inspector != null && inspector.pass(joint) ? inspector : null;
    wave.pc = end;
    wave.turn -= length;
    int i = 0;
    try {
      for (; i < instructions.length; i++) {
        if (follower != null) {
          follower.followPointers(effects[i], wave.exec());
        }
        // Most are of these classes, whose calls are far cheaper than those of an interface.
        Instruction next = instructions[i];
        if (next instanceof LaneOperation operation) {
          operation.execute(wave);
        } else if (next instanceof ScalarOperation operation) {
          operation.execute(wave);
        } else if (next instanceof Branch branch) {
          branch.execute(wave);
        } else {
          next.execute(wave);
        }
      }
    } catch (RuntimeException e) {
      wave.pc = addresses[i];
      throw e;
    }
  }
}
