package dev.rocmloader.hsa.internal.launch;

import dev.rocmloader.core.internal.binding.Binder;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** What the simulator's library knows of emulated kernels' faults and buffers. */
public interface EmulatorApi {
  Binder<EmulatorApi> BINDER = Binder.of(MethodHandles.lookup(), EmulatorApi.class);

  // What rocm_simulator_progress gives.
  int NONE_LEFT = 0;
  int RUNNING = 2;

  long rocm_simulator_fault_mark();

  long rocm_simulator_next_fault(
      long after, long mark, long[] fields, byte @Nullable [] text, long capacity);

  void rocm_simulator_collect_fault(long id);

  void rocm_simulator_label_thread(long @Nullable [] words, long count);

  void rocm_simulator_label_packet(long queue, long index, long[] words, long count);

  void rocm_simulator_set_owner(long owner, boolean ofProcess);

  int rocm_simulator_progress(long owner);

  void rocm_simulator_note_use(long address, long bytes);
}
