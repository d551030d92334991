package dev.rocmloader.emulator.internal.driver;

import dev.rocmloader.core.internal.ffi.Symbols;
import dev.rocmloader.core.internal.runtime.KernelRunner;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.emulator.internal.chips.EmulatedChip;
import dev.rocmloader.simulator.internal.MachineSpec;
import java.util.List;
import java.util.Objects;

/** What loader-core finds when the setting {@code emulate} is given. */
public final class Emulator implements KernelRunner {
  /** For the service loader. */
  public Emulator() {}

  @Override
  public void check(String spec) {
    chips(spec);
    KernelQueues.rules();
  }

  @Override
  public void start(NativeRuntime runtime, String spec) {
    start(Objects.requireNonNull(runtime.simulator()), spec);
  }

  /** Runs the kernels of this simulated driver. */
  public static void start(Symbols simulator, String spec) {
    new KernelQueues(DriverApi.BINDER.bind(simulator).functions(), chips(spec)).start();
  }

  private static List<EmulatedChip> chips(String spec) {
    return MachineSpec.chips(spec, EmulatedChip.ALL.stream().map(EmulatedChip::name).toList())
        .stream()
        .map(name -> Objects.requireNonNull(EmulatedChip.named(name)))
        .toList();
  }
}
