/* The one clock that serves as the GPU's, the CPU's and the system's. */
#include <time.h>

#include "simulator.h"

static const uint64_t SECOND = 1000000000;

uint64_t clock_now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

void clock_sleep_ns(uint64_t duration) {
  struct timespec time = {(time_t)(duration / SECOND), (long)(duration % SECOND)};
  nanosleep(&time, NULL);
}
