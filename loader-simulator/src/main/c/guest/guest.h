/* What `rocm-loader run` preloads beside the simulator, so that a JVM can be a program's guest. */
#pragma once

#include <stdbool.h>

#define EXPORT __attribute__((visibility("default")))

/* signals.c: takes the signals of faults, and asks the JVM first whether one is its own. */
bool signals_share_with(void *libjvm);
/* Whether what this thread installs is the JVM's, and so is dropped. */
void signals_set_starting(bool starting);
