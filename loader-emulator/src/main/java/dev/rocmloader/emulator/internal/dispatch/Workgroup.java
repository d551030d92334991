package dev.rocmloader.emulator.internal.dispatch;

import dev.rocmloader.emulator.internal.checks.BarrierWatch;
import dev.rocmloader.emulator.internal.checks.BarrierWatch.Absence;
import dev.rocmloader.emulator.internal.checks.Check;
import dev.rocmloader.emulator.internal.checks.Doubt;
import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.checks.Rules;
import dev.rocmloader.emulator.internal.dispatch.Incident.Place;
import dev.rocmloader.emulator.internal.inspection.Inspector;
import dev.rocmloader.emulator.internal.memory.GlobalChecks;
import dev.rocmloader.emulator.internal.memory.GlobalMemory;
import dev.rocmloader.emulator.internal.memory.Lds;
import dev.rocmloader.emulator.internal.memory.LdsChecks;
import dev.rocmloader.emulator.internal.memory.ScratchMemory;
import dev.rocmloader.emulator.internal.races.BlockOrder;
import dev.rocmloader.emulator.internal.races.Race;
import dev.rocmloader.emulator.internal.races.RaceFinder;
import dev.rocmloader.emulator.internal.races.Touch;
import dev.rocmloader.emulator.internal.wave.Wave;
import dev.rocmloader.emulator.internal.wave.Wave.State;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The waves of one block, which take turns on one thread and meet at barriers. */
final class Workgroup {
  /** The instructions that a wave runs before the next has a turn. */
  private static final int TURN = 10_000;

  private static final int BARRIER_SIZE = 4;

  /** Its number in the grid. */
  long index;

  /** When it started, on the clock of its thread. */
  long began;

  private Size3 position;
  private final Size3 size;
  private final Station station;
  private final Wave[] waves;
  private final @Nullable Inspector[] inspectors;
  private final BlockOrder order;
  private final @Nullable LdsChecks checks;
  private final @Nullable BarrierWatch barriers;
  private @Nullable Twin twin;
  private @Nullable Incident incident;
  private long passed;

  /**
   * Whether waves reach memory in the order of the instructions that they have run, as they about
   * do on a card. Some code relies on that. It is a race, so this is needed only if those pass.
   */
  private final boolean keepsPace;

  private Workgroup(Station station, long index, Size3 position, Size3 size) {
    this.station = station;
    this.size = size;
    Packet packet = station.packet();
    int waveSize = station.kernel().waveSize;
    Rules rules = station.start().rules();
    GlobalMemory memory = station.memory();
    keepsPace = !rules.has(Check.RACES);
    waves = new Wave[(int) ((size.volume() + waveSize - 1) / waveSize)];
    checks = rules.checks().isEmpty() ? null : new LdsChecks(packet.ldsSize(), rules);
    Lds lds = new Lds(packet.ldsSize(), checks);
    inspectors = new Inspector[waves.length];
    Consumer<Doubt> doubts = rules.has(Check.UNWRITTEN) ? memory::raise : null;
    for (int i = 0; i < waves.length; i++) {
      ScratchMemory scratch = new ScratchMemory(waveSize, packet.scratchSize(), doubts);
      waves[i] = new Wave(waveSize, memory, lds, scratch, station.temporaries());
      inspectors[i] = station.newInspector(checks);
    }
    order = new BlockOrder(index, waves.length, () -> checks != null && checks.isOrdered());
    start(index, position);
    long[] threads = new long[waves.length];
    for (int i = 0; i < waves.length; i++) {
      threads[i] = waves[i].exec();
    }
    barriers = rules.has(Check.BARRIERS) ? new BarrierWatch(threads) : null;
  }

  /** Uses one of the same station that has ended if it can, as its memory is still in the cache. */
  static Workgroup of(Station station, long index, @Nullable Workgroup ended) {
    Size3 position = station.packet().blocks().position(index);
    Size3 size = station.packet().sizeOf(position);
    if (ended == null || !size.isSameAs(ended.size)) {
      return new Workgroup(station, index, position, size);
    }
    ended.waves[0].lds.reset();
    ended.order.reset(index);
    if (ended.barriers != null) {
      ended.barriers.reset();
    }
    ended.start(index, position);
    return ended;
  }

  private void start(long number, Size3 place) {
    index = number;
    position = place;
    twin = null;
    incident = null;
    passed = 0;
    for (int i = 0; i < waves.length; i++) {
      station.kernel().start(waves[i], i, position, size);
      Inspector inspector = inspectors[i];
      if (inspector != null) {
        inspector.attend(waves[i], station.observersOf(index, size, waves[i]));
      }
    }
  }

  int waveCount() {
    return waves.length;
  }

  /** What ended it early, or null. */
  @Nullable Incident incident() {
    return incident;
  }

  /** Gives each wave a turn, which goes on across barriers. True if the block has ended. */
  boolean takeTurn(Program program) {
    GlobalChecks global = station.memory().checks;
    if (global.races != null && checks != null) {
      global.races.enter(order);
      global.onSpin = checks::allowOrdering;
    }
    for (Wave wave : waves) {
      wave.turn = TURN;
      wave.polling = false;
    }
    boolean ran;
    do {
      ran = false;
      if (!openBarrier()) {
        return true;
      }
      leaveBarrier();
      for (int i = 0; i < waves.length; i++) {
        Wave wave = waves[i];
        if (wave.state == State.RUNNING && wave.turn > 0) {
          incident = run(program, i);
          if (incident != null) {
            return true;
          }
          ran = true;
        }
      }
    } while (ran);
    if (twin != null && twin.hasCaughtUp()) {
      twin = null;
    }
    return false;
  }

  /** Those that keep pace leave it together, with the turn of the last to arrive. */
  private void leaveBarrier() {
    int turn = TURN;
    for (int i = 0; keepsPace && i < waves.length; i++) {
      turn = waves[i].state == State.AT_BARRIER ? Math.min(turn, waves[i].turn) : turn;
    }
    for (Wave wave : waves) {
      if (wave.state == State.AT_BARRIER && wave.arrivals <= passed) {
        wave.state = State.RUNNING;
        wave.turn = Math.min(wave.turn, turn) - 1;
      }
    }
  }

  /** What the one of the other waves that is furthest behind has left of its turn. */
  private int paceFor(int number) {
    int most = 0;
    for (int i = 0; keepsPace && i < waves.length; i++) {
      most = i != number && waves[i].state == State.RUNNING ? Math.max(most, waves[i].turn) : most;
    }
    return most;
  }

  /** Whether its last turn may have been spent waiting for another workgroup. */
  boolean isPolling() {
    return Arrays.stream(waves).anyMatch(wave -> wave.polling);
  }

  /** Says where it is, for a block that is stopped from outside. */
  Incident interrupted(String what) {
    int chosen = 0;
    for (int i = 1; i < waves.length; i++) {
      chosen = waves[i].state.compareTo(waves[chosen].state) < 0 ? i : chosen;
    }
    long exec = waves[chosen].exec();
    int lane = exec == 0 ? -1 : Long.numberOfTrailingZeros(exec);
    return new Incident(index, what, List.of(place(chosen, lane, waves[chosen].pc)));
  }

  /** Counts the barriers that all have reached. A wave that has ended is not awaited. */
  private boolean openBarrier() {
    long least = Long.MAX_VALUE;
    for (Wave wave : waves) {
      if (wave.state != State.ENDED) {
        least = Math.min(least, wave.arrivals);
      }
    }
    if (least != passed && checks != null) {
      checks.passBarrier();
      order.passBarrier();
    }
    passed = least;
    return least != Long.MAX_VALUE;
  }

  private @Nullable Incident run(Program program, int number) {
    Wave wave = waves[number];
    try {
      Twin.Use use = advance(program, number);
      if (use != null) {
        return used(program, number, use);
      }
    } catch (Race race) {
      excuse(race, program, wave);
    } catch (KernelFault fault) {
      return new Incident(index, Incident.what(fault), placesOf(fault, number, wave.pc));
    } catch (RuntimeException e) {
      return new Incident(index, Incident.what(e), List.of(place(number, -1, wave.pc)));
    }
    Absence absence = barriers == null ? null : attend(barriers, number);
    return absence == null ? null : absent(absence);
  }

  private Twin.@Nullable Use advance(Program program, int number) {
    waves[number].global.takeWriters();
    order.enter(number);
    if (checks != null) {
      checks.enter(number);
    }
    if (twin == null) {
      try {
        program.run(waves[number], inspectors[number], paceFor(number));
        return null;
      } catch (Doubt first) {
        twin = new Twin(waves, inspectors, checks);
      }
    }
    return twin.run(program, number, paceFor(number));
  }

  private Incident used(Program program, int number, Twin.Use use) {
    // The other waves may be about to write what was read, which makes it a race.
    for (int other = 0; other < waves.length; other++) {
      Wave wave = waves[other];
      if (other != number && wave.state != State.ENDED && wave.arrivals <= passed) {
        wave.state = State.RUNNING;
        wave.turn = TURN;
        try {
          advance(program, other);
        } catch (KernelFault | Race later) {
          // The first fault is the one to report.
        }
      }
    }
    Twin.Read read = use.read();
    KernelFault fault = read.doubt().asFault(use.lane());
    List<Place> places = placesOf(fault, read.wave(), read.address());
    places.add(new Place("The value " + use.how(), use.address()));
    return new Incident(index, Incident.what(fault), places);
  }

  private List<Place> placesOf(KernelFault fault, int wave, long address) {
    List<Place> places = new ArrayList<>(List.of(place(wave, fault.lane(), address)));
    String opening = fault.opening();
    if (opening != null) {
      places.add(new Place(opening, fault.site()));
    }
    return places;
  }

  /** Throws a race, unless it is the wave's read of a flag that it waits for. */
  private void excuse(Race race, Program program, Wave wave) {
    SpinProbe.Result loop =
        race.second.kind == Touch.Kind.READ
            ? SpinProbe.of(program, wave, null)
            : SpinProbe.Result.NO_LOOP;
    RaceFinder races = wave.global.checks.races;
    if (loop != SpinProbe.Result.NO_LOOP && race.first.moment.block() == index && checks != null) {
      checks.allowOrdering();
    } else if (loop == SpinProbe.Result.LOOP_WITH_FENCE && races != null) {
      races.takeAsAtomic(race.second.site);
    } else {
      throw race;
    }
  }

  private @Nullable Absence attend(BarrierWatch watch, int number) {
    Wave wave = waves[number];
    Absence absence = watch.wrote(number, wave.global.takeWriters());
    if (absence != null || wave.state == State.RUNNING) {
      return absence;
    }
    return wave.state == State.ENDED
        ? watch.end(number, wave.arrivals)
        : watch.arrive(number, wave.exec(), wave.arrivals, wave.pc - BARRIER_SIZE);
  }

  private Incident absent(Absence absence) {
    String what =
        "waited at a barrier that " + thread(absence.wave(), absence.lane()) + " never reaches";
    Place barrier = new Place("That was in block " + position + ",", absence.barrier());
    return absence.instead() == 0
        ? new Incident(index, what + ", though it writes to memory", List.of(barrier))
        : new Incident(
            index, what, List.of(barrier, new Place("That thread waited", absence.instead())));
  }

  private Place place(int wave, int lane, long address) {
    return new Place("That was in block " + position + ", " + thread(wave, lane) + ",", address);
  }

  /** A lane's thread. For the whole wave, its first active one is named too. */
  private String thread(int wave, int lane) {
    long first = (long) wave * waves[wave].size;
    if (lane >= 0) {
      return "thread " + size.position(first + lane);
    }
    long exec = waves[wave].exec();
    return "thread "
        + size.position(first + (exec == 0 ? 0 : Long.numberOfTrailingZeros(exec)))
        + " with all of wave "
        + wave;
  }
}
