package dev.rocmloader.simulator.internal;

import dev.rocmloader.core.internal.binding.Binder;
import dev.rocmloader.core.internal.ffi.Cell;
import java.lang.invoke.MethodHandles;

/** The functions of control.c that tests use. */
public interface SimulatorApi {
  Binder<SimulatorApi> BINDER = Binder.of(MethodHandles.lookup(), SimulatorApi.class);

  /** For {@link #rocm_simulator_dispatch_count}. */
  int ALL_GPUS = -1;

  void rocm_simulator_clear();

  long rocm_simulator_dispatch_count(int gpu);

  long rocm_simulator_fault_count();

  long rocm_simulator_read(Cell journal, long capacity);

  void rocm_simulator_set_paused(boolean paused);
}
