/* HIP spins while it waits for a kernel. Here that would take a core from the emulator. */
#include <sched.h>

#include "simulator.h"

/* As hsa_signal_condition_t and hsa_wait_state_t number them. */
enum condition { EQUAL, NOT_EQUAL, LESS, NOT_LESS };
enum { ACTIVE = 1 };

enum { YIELDING_NS = 50000, LONGEST_SLEEP_NS = 1000000, WAITED_FRACTION = 16 };

int64_t hsa_signal_load_scacquire(uint64_t signal);

static bool holds(enum condition condition, int64_t value, int64_t other) {
  return condition == EQUAL || condition == NOT_EQUAL ? (value == other) == (condition == EQUAL)
                                                      : (value < other) == (condition == LESS);
}

/* A tick of the timeout is a nanosecond or more. It is only a hint, so the wait may end earlier. */
EXPORT int64_t hsa_signal_wait_scacquire(uint64_t signal, enum condition condition, int64_t other,
                                         uint64_t timeout, int state) {
  if (state != ACTIVE || timeout < LONGEST_SLEEP_NS || !queues_are_emulating()) {
    return NEXT(hsa_signal_wait_scacquire)(signal, condition, other, timeout, state);
  }
  for (uint64_t start = clock_now_ns();;) {
    int64_t value = NEXT(hsa_signal_load_scacquire)(signal);
    uint64_t waited = clock_now_ns() - start;
    if (holds(condition, value, other) || waited > timeout) return value;
    uint64_t sleep = waited / WAITED_FRACTION;
    if (waited < YIELDING_NS) {
      sched_yield();
    } else {
      clock_sleep_ns(sleep < LONGEST_SLEEP_NS ? sleep : LONGEST_SLEEP_NS);
    }
  }
}
