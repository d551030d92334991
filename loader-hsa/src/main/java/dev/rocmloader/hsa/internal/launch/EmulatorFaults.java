package dev.rocmloader.hsa.internal.launch;

import dev.rocmloader.core.RocmException;
import dev.rocmloader.core.internal.ffi.CStrings;
import dev.rocmloader.core.internal.shim.Library;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The faults of an emulated device. The runtime never hears of them, so that the device stays
 * usable.
 */
public final class EmulatorFaults implements FaultLog {
  private static final int TEXT_SIZE = 2048;

  private final EmulatorApi simulator;
  private final int location;
  private final Function<String, RocmException> failure;

  /** The PCI address is spelt as in {@code 0000:c1:00.0}. */
  public EmulatorFaults(Library library, String pci, Function<String, RocmException> failure) {
    this.failure = failure;
    simulator = EmulatorApi.BINDER.bind(library).functions();
    String[] parts = pci.split("[:.]", -1);
    location = Integer.parseInt(parts[1], 16) << 8 | Integer.parseInt(parts[3], 16);
  }

  @Override
  public long reported() {
    return simulator.rocm_simulator_faults_reported(location);
  }

  @Override
  public @Nullable RocmException since(long known) {
    byte[] text = new byte[TEXT_SIZE];
    return simulator.rocm_simulator_report_fault(location, known, text, text.length) == 0
        ? null
        : failure.apply(CStrings.text(text));
  }
}
