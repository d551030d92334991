/* Knows the test that a thread works for. */
#include "simulator.h"

static _Thread_local uint64_t thread_owner;
static _Atomic uint64_t process_owner;

uint64_t owners_current(void) { return thread_owner ? thread_owner : process_owner; }

/* For the kernels that other libraries launch: on this thread, or else on any. */
EXPORT void rocm_simulator_set_owner(uint64_t owner, bool of_process) {
  if (of_process) {
    process_owner = owner;
  } else {
    thread_owner = owner;
  }
}
