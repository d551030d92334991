package dev.rocmloader.emulator.internal.instructions;

import dev.rocmloader.emulator.internal.forms.Table;
import dev.rocmloader.emulator.internal.memory.GridSync;
import dev.rocmloader.emulator.internal.races.RaceFinder;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.function.LongSupplier;

/** The barrier and the semaphores across a grid, which a cooperative launch uses on older chips. */
final class GridBarriers {
  private static final int INSTRUCTION_SIZE = 8;

  private interface Step {
    /** False if the wave must try again. */
    boolean run(Wave wave, GridSync grid, int id, long count);
  }

  private GridBarriers() {}

  static void define(Table t) {
    action(t, "init", (grid, id, count) -> grid.set(id, count));
    action(t, "sema_v", (grid, id, count) -> grid.add(id, 1));
    action(t, "sema_br", (grid, id, count) -> grid.add(id, count));
    action(t, "sema_release_all", (grid, id, count) -> grid.release(id));
    waiting(
        t, "barrier", (wave, grid, id, count) -> passes(wave, id, () -> grid.arrive(id, count)));
    waiting(
        t,
        "sema_p",
        (wave, grid, id, count) ->
            wave.global.once(() -> grid.take(id) ? 1 : 0) != 0
                || passes(wave, id, () -> grid.round(id) + 1));
  }

  private interface Action {
    void run(GridSync grid, int id, long count);
  }

  private static void action(Table t, String name, Action action) {
    waiting(
        t,
        name,
        (wave, grid, id, count) ->
            wave.global.once(
                    () -> {
                      action.run(grid, id, count);
                      return 0;
                    })
                == 0);
  }

  private static boolean passes(Wave wave, int id, LongSupplier arrival) {
    if (wave.gridRound == 0) {
      wave.gridRound = wave.global.once(arrival);
    }
    return wave.global.once(() -> wave.global.grid().round(id)) >= wave.gridRound;
  }

  /** For the check of races: a wave that leaves comes after those that have arrived. */
  private static void meet(Wave wave, boolean arrives) {
    RaceFinder races = wave.global.checks.races;
    if (races != null && arrives) {
      wave.global.grid().share(races.order().news());
    } else if (races != null) {
      races.order().learn(wave.global.grid().share(null));
    }
  }

  private static void waiting(Table t, String name, Step step) {
    t.define(
        "ds_gws_" + name,
        syntax -> {
          int register = syntax.operandCount() == 0 ? -1 : syntax.vector(0);
          int offset = syntax.number("offset", 0);
          syntax.take("gds");
          return wave -> {
            int lane = Long.numberOfTrailingZeros(wave.exec()) & (wave.size - 1);
            long count = register < 0 ? 0 : Integer.toUnsignedLong(wave.vector(register)[lane]);
            if (wave.gridRound == 0) {
              meet(wave, true);
            }
            if (step.run(
                wave, wave.global.grid(), ((wave.scalars[Wave.M0] >> 16) + offset) & 63, count)) {
              wave.gridRound = 0;
              meet(wave, false);
            } else {
              wave.pc -= INSTRUCTION_SIZE;
              wave.turn = 0;
              wave.polled();
            }
          };
        });
  }
}
