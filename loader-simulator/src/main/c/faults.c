/* Keeps the fault of an emulated kernel until a wait has reported it. It is kept here, not in
 * Java, as the classes that wait may be another copy than those that ran the kernel. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "simulator.h"

struct faults {
  uint64_t count, reported;
  uint64_t taken;   /* by native code's waits, which may ignore it, so Java reports it too */
  char first[2048]; /* of those since the last report: the later ones may follow from it */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct faults by_gpu[MAX_GPUS + 1]; /* the last is for a location that has no GPU */

static struct faults *at(uint32_t location) {
  for (unsigned i = 0; i < machine_gpu_count(); i++) {
    if (machine_gpu(i)->location == location) return &by_gpu[i];
  }
  return &by_gpu[MAX_GPUS];
}

/* `rocm-loader run` fails if this file has a text when the program has ended. */
static void tell_the_command(const char *text) {
  const char *path = getenv("ROCM_SIMULATOR_FAULTS");
  FILE *file = path ? fopen(path, "ae") : NULL;
  if (!file) return;
  (void)fprintf(file, "%s%c", text, '\0');
  (void)fclose(file);
}

static bool is_new(const struct faults *faults) {
  return faults->count > faults->reported && faults->count > faults->taken;
}

bool faults_are_pending(void) {
  bool pending = false;
  pthread_mutex_lock(&lock);
  for (unsigned i = 0; i < machine_gpu_count(); i++) pending |= is_new(&by_gpu[i]);
  pthread_mutex_unlock(&lock);
  return pending;
}

bool faults_take(uint32_t location) {
  struct faults *faults = at(location);
  pthread_mutex_lock(&lock);
  bool found = is_new(faults);
  faults->taken = faults->count;
  pthread_mutex_unlock(&lock);
  return found;
}

void faults_add(const struct gpu *gpu, const char *text) {
  struct faults *faults = &by_gpu[gpu->index];
  tell_the_command(text);
  pthread_mutex_lock(&lock);
  if (faults->count++ == faults->reported) {
    (void)snprintf(faults->first, sizeof faults->first, "%s", text);
  }
  pthread_mutex_unlock(&lock);
}

/* The mark that a wait takes when it starts. */
EXPORT uint64_t rocm_simulator_faults_reported(uint32_t location) {
  pthread_mutex_lock(&lock);
  uint64_t reported = at(location)->reported;
  pthread_mutex_unlock(&lock);
  return reported;
}

/* Whether there is a fault that had not been reported at the mark. If so, gives its text. */
EXPORT int rocm_simulator_report_fault(uint32_t location, uint64_t mark, char *text,
                                       uint64_t capacity) {
  struct faults *faults = at(location);
  pthread_mutex_lock(&lock);
  bool found = faults->count > mark;
  if (found) {
    faults->reported = faults->count;
    (void)snprintf(text, capacity, "%s", faults->first);
  }
  pthread_mutex_unlock(&lock);
  return found;
}
