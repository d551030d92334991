// HSA aborts the process over an error that has no callback. These only note it, for Java to find,
// so the runtime's thread never enters the JVM.
#include "private.h"
#include "shim.h"

// The words of hsa_amd_event_t, and its types up to the last that stops a GPU.
enum { TYPE, AGENT, ADDRESS };
enum { MEMORY_FAULT, HARDWARE_EXCEPTION };

void rocm_loader_note_queue_error(int status, void *queue, int *error) {
  (void)queue;
  __atomic_store_n(error, status, __ATOMIC_RELEASE);
}

// One thread of HSA's reports these events. The agent comes last, as it tells that there is one.
int rocm_loader_note_gpu_event(const word *event, word *copy) {
  if ((uint32_t)event[TYPE] <= HARDWARE_EXCEPTION && !copy[AGENT]) {
    copy[TYPE] = event[TYPE];
    copy[ADDRESS] = event[ADDRESS];
    __atomic_store_n(&copy[AGENT], event[AGENT], __ATOMIC_RELEASE);
  }
  return 0;
}

int *rocm_loader_watch_hips_queues(void) {
  int *(*divert)(void) = namespace_interposer("rocm_loader_divert_queue_errors", NULL);
  return divert ? divert() : NULL;
}
