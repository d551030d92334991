package dev.rocmloader.emulator.internal.dispatch;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.memory.Allocations;
import dev.rocmloader.emulator.internal.races.Moment;
import dev.rocmloader.emulator.internal.races.Race;
import dev.rocmloader.target.internal.types.MangledName;
import java.util.List;
import java.util.function.LongFunction;

/**
 * What ended a kernel.
 *
 * @param block its number in the grid, or -1 if no block was running
 * @param what completes "it ..."
 */
record Incident(long block, String what, List<Place> places) {
  /** A sentence that ends with an instruction. */
  record Place(String opening, long address) {}

  static String what(Throwable cause) {
    return cause instanceof KernelFault
        ? String.valueOf(cause.getMessage())
        : "made the emulator fail with " + cause;
  }

  static Incident outsideBlocks(Throwable cause) {
    return new Incident(-1, what(cause), List.of());
  }

  static Incident of(Race race, Packet packet, int waveSize, Allocations allocations) {
    Moment first = race.first.moment;
    Moment second = race.second.moment;
    String what =
        "%s %s %s at 0x%x, %s, in a race: wave %s of block %s %s there, %s"
            .formatted(
                race.second.kind.verb,
                race.size,
                race.size == 1 ? "byte" : "bytes",
                race.address,
                allocations.describe(race.address, race.size),
                first.wave(),
                packet.blocks().position(first.block()),
                race.first.kind.verb,
                race.lacksFence
                    ? "and signalled with no fence in between"
                    : "and nothing orders the two");
    String thread =
        "That was in block %s, thread %s,"
            .formatted(
                packet.blocks().position(second.block()),
                packet.threadAt(second.block(), (long) second.wave() * waveSize + race.lane));
    return new Incident(
        second.block(),
        what,
        List.of(
            new Place(thread, race.second.site),
            new Place("The other access was", race.first.site)));
  }

  String describe(String kernel, String chip, LongFunction<String> instruction) {
    StringBuilder text = new StringBuilder("The kernel ");
    text.append(MangledName.nameOrSymbol(kernel)).append(" was ended on an emulated ").append(chip);
    text.append(": it ").append(what).append('.');
    for (Place place : places) {
      text.append(' ').append(place.opening).append(" at ");
      text.append(instruction.apply(place.address)).append('.');
    }
    return text.toString();
  }
}
