package dev.rocmloader.hsa.internal.launch;

import dev.rocmloader.core.internal.binding.Binder;
import java.lang.invoke.MethodHandles;

/** What the simulator's library knows of emulated kernels' faults and buffers. */
public interface EmulatorApi {
  Binder<EmulatorApi> BINDER = Binder.of(MethodHandles.lookup(), EmulatorApi.class);

  long rocm_simulator_faults_reported(int location);

  int rocm_simulator_report_fault(int location, long mark, byte[] text, long capacity);

  void rocm_simulator_note_use(long address, long bytes);
}
