package dev.rocmloader.hsa.internal.launch;

import dev.rocmloader.core.RocmException;
import dev.rocmloader.core.internal.ffi.CStrings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The faults of emulated kernels. The runtime never hears of them, so the device stays usable. */
public final class EmulatorFaults implements FaultLog {
  /** For the log of no device. */
  public static final int NOWHERE = -1;

  private static final int TEXT_SIZE = 4096;

  // The fields that faults.c fills.
  private static final int LOCATION = 0;
  private static final int OWNER = 1;
  private static final int STREAM = 2;
  private static final int POSITION = 3;

  private final EmulatorApi simulator;
  private final int location;
  private final Function<String, RocmException> failure;

  public EmulatorFaults(
      EmulatorApi simulator, int location, Function<String, RocmException> failure) {
    this.simulator = simulator;
    this.location = location;
    this.failure = failure;
  }

  /** The driver's number for a PCI address such as {@code 0000:c1:00.0}. */
  public static int locationOf(String pci) {
    String[] parts = pci.split("[:.]", -1);
    return Integer.parseInt(parts[1], 16) << 8 | Integer.parseInt(parts[3], 16);
  }

  @Override
  public long mark() {
    return simulator.rocm_simulator_fault_mark();
  }

  @Override
  public List<Entry> since(long mark) {
    List<Entry> all = new ArrayList<>();
    long[] fields = new long[POSITION + 1];
    for (long last = 0, id;
        (id = simulator.rocm_simulator_next_fault(last, mark, fields, null, 0)) != 0;
        last = id) {
      byte[] text = new byte[TEXT_SIZE];
      if (simulator.rocm_simulator_next_fault(last, mark, fields, text, text.length) == id) {
        all.add(
            new Entry(
                id,
                fields[LOCATION] == location,
                fields[OWNER],
                fields[STREAM],
                fields[POSITION],
                failure.apply(CStrings.text(text))));
      }
    }
    return all;
  }

  @Override
  public void collect(Entry fault) {
    simulator.rocm_simulator_collect_fault(fault.id());
  }
}
