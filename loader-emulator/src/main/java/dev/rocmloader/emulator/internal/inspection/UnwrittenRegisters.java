package dev.rocmloader.emulator.internal.inspection;

import dev.rocmloader.emulator.internal.checks.Doubt;
import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.effects.Effects;
import dev.rocmloader.emulator.internal.effects.JointEffects;
import dev.rocmloader.emulator.internal.effects.RegisterSet;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The registers that no instruction of a wave has written, in any lane, and those that it lacks.
 */
public final class UnwrittenRegisters {
  private final long[] atStart;
  private final long[] unwritten;
  private final long[] unreserved;

  /** Of those that are only copies of an unwritten one, that one. */
  private final Map<Integer, Integer> roots = new HashMap<>(0);

  /** Takes sets as {@link RegisterSet} has them. It changes neither. */
  UnwrittenRegisters(long[] unwritten, long[] unreserved) {
    this.unwritten = unwritten.clone();
    this.unreserved = unreserved;
    atStart = unwritten;
  }

  void reset() {
    System.arraycopy(atStart, 0, unwritten, 0, unwritten.length);
    if (!roots.isEmpty()) {
      roots.clear();
    }
  }

  public boolean hasScalar(int index) {
    return RegisterSet.has(unwritten, index);
  }

  public boolean hasVector(int index) {
    return index < Wave.FIRST_SPARE && RegisterSet.has(unwritten, RegisterSet.FIRST_VECTOR + index);
  }

  boolean admits(JointEffects next) {
    return !next.needed.intersects(unwritten) && !next.touched.intersects(unreserved);
  }

  void pass(JointEffects next) {
    next.defines.removeFrom(unwritten);
  }

  /** Gives a doubt if the instruction uses one. */
  @Nullable Doubt check(Effects next) {
    if (next.touched.intersects(unreserved)) {
      throw new KernelFault(
          "used "
              + RegisterSet.name(next.touched.firstIn(unreserved))
              + ", which is beyond the registers that its descriptor reserves");
    } else if (!next.uses.intersects(unwritten)) {
      return null;
    }
    int register = next.uses.firstIn(unwritten);
    Integer root = roots.get(register);
    String what =
        "used "
            + RegisterSet.name(register)
            + (root == null ? "" : ", a copy of " + RegisterSet.name(root))
            + ", which nothing had written";
    return Doubt.ofRegister(what);
  }

  /** Takes whether all of the wave's threads ran it. */
  void note(Effects done, boolean byAll) {
    if (done.indexed) {
      Arrays.fill(unwritten, 0);
    } else if (done.copies.length > 0 && done.reads.intersects(unwritten)) {
      noteCopies(done, byAll);
    } else {
      done.defines.removeFrom(unwritten);
    }
  }

  private void noteCopies(Effects done, boolean byAll) {
    long[] before = unwritten.clone();
    done.defines.removeFrom(unwritten);
    for (int i = 0; i < done.copies.length; i += 2) {
      int to = done.copies[i];
      int from = done.copies[i + 1];
      // Lanes that were left out may hold sound values.
      if (RegisterSet.has(before, from)
          && (byAll || to < RegisterSet.FIRST_VECTOR || RegisterSet.has(before, to))) {
        RegisterSet.put(unwritten, to, true);
        roots.put(to, roots.getOrDefault(from, from));
      }
    }
  }
}
