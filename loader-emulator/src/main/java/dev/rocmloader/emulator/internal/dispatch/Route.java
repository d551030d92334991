package dev.rocmloader.emulator.internal.dispatch;

import dev.rocmloader.emulator.internal.forms.Branch;
import dev.rocmloader.emulator.internal.forms.LaneOperation;
import dev.rocmloader.emulator.internal.forms.ScalarOperation;
import dev.rocmloader.emulator.internal.inspection.Inspector;
import dev.rocmloader.emulator.internal.inspection.Stop;
import dev.rocmloader.emulator.internal.jit.Template;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The instructions of a stretch that have an effect, with an inspector's stops between them. */
final class Route {
  /** Compiling a route takes the JIT as long as that saves in so many runs. Tests change this. */
  private static final int RUNS =
      Integer.getInteger("dev.rocmloader.emulator.compileAfter", 500_000);

  /** Each is an {@link Instruction} or a {@link Stop}. */
  final Object[] steps;

  /** For each step, the position of its instruction in the stretch. */
  final int[] positions;

  private volatile Steps @Nullable [] compiled;

  /** The steps from one on. */
  record Part(List<Object> steps, int first) {
    @Nullable Object step(int number) {
      Object step = first + number < steps.size() ? steps.get(first + number) : null;
      return step instanceof Instruction instruction ? instruction.frozen() : step;
    }
  }

  /** Most processes never load it. */
  private static final class Compiling {
    static final Template<Steps> TEMPLATE =
        new Template<>(MethodHandles.lookup(), FusedSteps.class, Steps.class);
  }

  /** Threads may race to count, which changes only when it becomes fast. */
  private int runs;

  Route(List<Object> steps, int[] positions) {
    this.steps = steps.toArray();
    this.positions = positions;
  }

  /** If a step fails, {@link Wave#step} has its number. */
  void run(Wave wave, @Nullable Inspector inspector) {
    Steps[] parts = compiled;
    if (parts != null) {
      for (Steps part : parts) {
        part.run(wave, inspector);
      }
      return;
    }
    // Threads would fight for the count's cache line if each run changed it.
    if ((++wave.temporaries.routes % 61) == 0 || RUNS < 61) {
      count(RUNS < 61 ? 1 : 61);
    }
    interpret(wave, inspector);
  }

  private void interpret(Wave wave, @Nullable Inspector inspector) {
    Object[] all = steps;
    for (int i = 0; i < all.length; i++) {
      wave.step = i;
      // Most are of these classes, whose calls are far cheaper than those of an interface.
      Object next = all[i];
      if (next instanceof LaneOperation operation) {
        operation.execute(wave);
      } else if (next instanceof ScalarOperation operation) {
        operation.execute(wave);
      } else if (next instanceof Stop stop) {
        Objects.requireNonNull(inspector).stopAt(stop, wave);
      } else if (next instanceof Branch branch) {
        branch.execute(wave);
      } else {
        ((Instruction) next).execute(wave);
      }
    }
  }

  private synchronized void count(int more) {
    runs += more;
    if (runs < RUNS || compiled != null) {
      return;
    }
    runs = 0;
    Steps[] parts = new Steps[(steps.length + FusedSteps.MOST - 1) / FusedSteps.MOST];
    for (int i = 0; i < parts.length; i++) {
      Steps part = Compiling.TEMPLATE.copyFor(new Part(List.of(steps), i * FusedSteps.MOST));
      if (part == null) {
        return;
      }
      parts[i] = part;
    }
    compiled = parts;
  }
}
