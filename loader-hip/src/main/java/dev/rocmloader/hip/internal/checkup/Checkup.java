package dev.rocmloader.hip.internal.checkup;

import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.internal.driver.DeviceFacts;
import java.util.List;

/** One platform's part in one run of the doctor. The methods are called in this order. */
public interface Checkup {
  /** What to say when discovery finds nothing. */
  Fault noRuntime();

  /** Looks at the installation's files. */
  void inspectFiles(Installation installation, Notes notes);

  /** Questions the runtime in the probe, on a thread that is abandoned if the probe hangs. */
  void inspectRuntime(NativeRuntime runtime, Notes notes);

  /** Looks at the driver and the environment, knowing what the runtime made of them. */
  void inspectMachine(List<DeviceFacts> devices, Notes notes);
}
