/* What the Java side calls. A reader first lets the queues catch up, so that a test sees a launch
 * without having to synchronise. */
#include <time.h>

#include "simulator.h"

EXPORT uint64_t rocm_simulator_dispatch_count(int gpu) {
  queues_drain();
  return journal_dispatch_count(gpu);
}

EXPORT uint64_t rocm_simulator_fault_count(void) {
  queues_drain();
  return journal_fault_count();
}

EXPORT uint64_t rocm_simulator_read(char *buffer, uint64_t capacity) {
  queues_drain();
  return journal_read(buffer, capacity);
}

EXPORT void rocm_simulator_clear(void) {
  queues_drain();
  journal_clear();
}

EXPORT void rocm_simulator_set_paused(int pause) {
  queues_drain();
  queues_set_paused(pause);
}

EXPORT int rocm_simulator_start_emulating(void) { return queues_start_emulating(); }

EXPORT int rocm_simulator_progress(uint64_t owner) {
  queues_drain();
  return queues_progress(owner);
}

/* The CPU time of the calling thread, in nanoseconds. */
EXPORT uint64_t rocm_simulator_thread_time(void) {
  struct timespec used = {0};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return used.tv_sec * 1000000000UL + used.tv_nsec;
}

EXPORT int rocm_simulator_next_kernel(struct kernel_job *job) { return queues_next_kernel(job); }

EXPORT int rocm_simulator_finish_kernel(struct kernel_job *job, const char *fault) {
  bool more = queues_finish_kernel(job, fault);
  queues_drain();
  return more;
}
