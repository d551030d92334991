package dev.rocmloader.emulator.internal.driver;

import dev.rocmloader.core.internal.ffi.Symbols;
import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.core.internal.runtime.KernelRunner;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.emulator.internal.checks.Rules;
import dev.rocmloader.emulator.internal.chips.EmulatedChip;
import dev.rocmloader.emulator.internal.dispatch.Packet;
import dev.rocmloader.emulator.internal.inspection.ThreadTrace;
import dev.rocmloader.simulator.internal.MachineSpec;
import java.util.List;
import java.util.Objects;

/** What loader-core finds when the setting {@code emulate} is given. */
public final class EmulatorService implements KernelRunner {
  /** Hears of each kernel. Native code that waits gets a fault's status, but not its text. */
  public interface Listener {
    void failed(String fault);

    default void starts(Packet packet) {}
  }

  /** For the service loader. */
  public EmulatorService() {}

  @Override
  public void check(String spec) {
    chips(spec);
    Rules.fromSettings("");
    ThreadTrace.fromSetting("");
  }

  @Override
  public void start(NativeRuntime runtime, String spec) {
    start(Objects.requireNonNull(runtime.simulator()), spec, Log::warn);
  }

  /** Runs the kernels of this simulated driver. */
  public static void start(Symbols simulator, String spec, Listener listener) {
    new KernelQueues(DriverApi.BINDER.bind(simulator).functions(), chips(spec), listener).start();
  }

  private static List<EmulatedChip> chips(String spec) {
    return MachineSpec.chips(spec, EmulatedChip.ALL.stream().map(EmulatedChip::name).toList())
        .stream()
        .map(name -> Objects.requireNonNull(EmulatedChip.named(name)))
        .toList();
  }
}
