package dev.rocmloader.emulator.internal.driver;

import dev.rocmloader.core.internal.binding.Binder;
import dev.rocmloader.core.internal.binding.Pointer;
import dev.rocmloader.core.internal.ffi.Cell;
import java.lang.invoke.MethodHandles;

/** What the simulated driver does for the emulator. See control.c and bounds.c. */
public interface DriverApi {
  Binder<DriverApi> BINDER = Binder.of(MethodHandles.lookup(), DriverApi.class);

  int rocm_simulator_start_emulating();

  int rocm_simulator_next_kernel(Cell job);

  int rocm_simulator_finish_kernel(Cell job, String fault);

  long rocm_simulator_thread_time();

  @Pointer
  long rocm_simulator_hold(long address, long tick, boolean exact, @Pointer long held);

  void rocm_simulator_nearest(long address, long tick, long[] found, byte[] name, long capacity);

  long rocm_simulator_debug_file(long address, byte[] file, long capacity, long[] start);

  void rocm_simulator_release(@Pointer long block);
}
