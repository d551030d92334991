package dev.rocmloader.emulator.internal.dispatch;

import dev.rocmloader.emulator.internal.checks.KernelFault;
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
