package dev.rocmloader.emulator.internal.dispatch;

import dev.rocmloader.emulator.internal.dispatch.Decoder.Decoded;
import dev.rocmloader.emulator.internal.effects.Effects;
import dev.rocmloader.emulator.internal.effects.Effects.Joining;
import dev.rocmloader.emulator.internal.effects.JointEffects;
import dev.rocmloader.emulator.internal.inspection.Inspector;
import dev.rocmloader.emulator.internal.inspection.Stop;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Busy instructions up to a branch, which are inspected and run as one. */
final class Stretch {
  /** Stands where none starts. No turn is long enough for it. */
  static final Stretch NONE = new Stretch();

  private static final int LONGEST = 128;

  /** How many instructions it has. */
  final int length;

  final JointEffects joint;

  /** How often an inspector has not admitted it. Threads may race to count. */
  int refusals;

  private final List<Decoded> all;

  /** The address of each, and then of the end. */
  private final long[] sites;

  // With no inspector, with one, and with one that follows pointers. Threads may race to set them.
  private @Nullable Route plain;
  private @Nullable Route inspected;
  private @Nullable Route followed;

  private Stretch() {
    length = Integer.MAX_VALUE;
    all = List.of();
    sites = new long[1];
    joint = new JointEffects(List.of(), sites);
  }

  private Stretch(List<Decoded> most, long start) {
    sites = new long[most.size() + 1];
    sites[0] = start;
    List<Effects> effects = new ArrayList<>();
    for (Decoded decoded : most) {
      effects.add(decoded.effects());
      sites[effects.size()] = sites[effects.size() - 1] + decoded.size();
    }
    joint = new JointEffects(effects, sites);
    length = joint.length;
    all = most.subList(0, length);
  }

  /** Unless {@code withMemory}, it ends before the first access. */
  static Stretch at(CodePage page, long start, boolean withMemory) {
    List<Decoded> all = new ArrayList<>();
    for (long end = start; all.size() < LONGEST && page.has(end); ) {
      Decoded next = page.instructions[page.slotOf(end)];
      if (next == null
          || next.effects().joining == Joining.NEVER
          || (!withMemory && next.touchesMemory())) {
        break;
      }
      all.add(next);
      end += next.size();
      if (next.effects().joining == Joining.AS_THE_LAST) {
        break;
      }
    }
    return all.isEmpty() ? NONE : new Stretch(all, start);
  }

  Stretch firstHalf() {
    return length == 1 ? NONE : new Stretch(all.subList(0, length / 2), sites[0]);
  }

  /** Takes an inspector that admits it. A fault leaves the wave at the instruction. */
  void run(Wave wave, @Nullable Inspector inspector) {
    Route route = routeFor(inspector);
    wave.pc = sites[length];
    wave.turn -= length;
    try {
      route.run(wave, inspector);

    } catch (RuntimeException e) {
      breakOff(wave, inspector, route, wave.step);
      throw e;
    }
    if (inspector != null) {
      inspector.pass(joint);
    }
  }

  /** The wave may go on from the step that has failed, if that was only a doubt. */
  private void breakOff(Wave wave, @Nullable Inspector inspector, Route route, int step) {
    int position = route.positions[step];
    wave.pc = sites[position];
    wave.turn += length - position;
    int settled = 0;
    for (int i = 0; i < step; i++) {
      settled = route.steps[i] instanceof Stop stop ? stop.next() : settled;
    }
    for (int i = 0; inspector != null && i < position; i++) {
      inspector.passOne(wave, all.get(i).effects(), sites[i], i >= settled);
    }
  }

  private Route routeFor(@Nullable Inspector inspector) {
    boolean flows = inspector != null && inspector.hasPointersFor(joint);
    Route route = inspector == null ? plain : flows ? followed : inspected;
    return route != null ? route : addRoute(inspector != null, flows);
  }

  private Route addRoute(boolean stops, boolean flows) {
    List<Object> steps = new ArrayList<>();
    int[] positions = new int[3 * length + 1];
    Stop.Finder finder = new Stop.Finder(flows, steps);
    for (int i = 0; i < length; i++) {
      Decoded decoded = all.get(i);
      int first = steps.size();
      if (stops) {
        finder.before(decoded.effects(), sites[i]);
      }
      if (decoded.instruction() != Instruction.NOTHING) {
        steps.add(decoded.instruction());
      }
      if (stops) {
        finder.after(decoded.effects(), sites[i]);
      }
      Arrays.fill(positions, first, steps.size(), i);
    }
    finder.end();
    Route route = new Route(steps, positions);
    plain = stops ? plain : route;
    inspected = stops && !flows ? route : inspected;
    followed = flows ? route : followed;
    return route;
  }
}
