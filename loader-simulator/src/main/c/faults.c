/* Keeps the faults of emulated kernels. They are kept here, not in Java, as the classes that wait
 * may be another copy than those that ran the kernel. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "simulator.h"

/* As EmulatorFaults.java reads them. */
enum { LOCATION, OWNER, STREAM, POSITION, FAULT_FIELDS };

/* A collected fault still fails the waits that were pending, so it is kept for this many more. */
enum { COLLECTIONS_KEPT = 1024 };

struct fault {
  struct fault *next;
  uint64_t id, fields[FAULT_FIELDS];
  uint64_t collection; /* the number of the one that told Java of it, or 0 */
  bool taken;          /* by native code's wait, which may ignore it, so Java reports it too */
  char text[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct fault *first;
static struct fault **end = &first;
static uint64_t count;
static _Atomic uint64_t collections;

/* `rocm-loader run` fails if this file has a text when the program has ended. */
static void tell_the_command(const char *text) {
  const char *path = getenv("ROCM_SIMULATOR_FAULTS");
  FILE *file = path ? fopen(path, "ae") : NULL;
  if (!file) return;
  (void)fprintf(file, "%s%c", text, '\0');
  (void)fclose(file);
}

static bool is_for_native_waits(const struct fault *fault) {
  uint64_t waiter = owners_current();
  uint64_t owner = fault->fields[OWNER];
  return !fault->collection && !fault->taken && (!waiter || !owner || waiter == owner);
}

bool faults_are_pending(void) {
  bool pending = false;
  pthread_mutex_lock(&lock);
  for (struct fault *each = first; each && !pending; each = each->next) {
    pending = is_for_native_waits(each);
  }
  pthread_mutex_unlock(&lock);
  return pending;
}

bool faults_take(uint32_t location) {
  bool found = false;
  pthread_mutex_lock(&lock);
  for (struct fault *each = first; each; each = each->next) {
    if (each->fields[LOCATION] == location && is_for_native_waits(each)) found = each->taken = true;
  }
  pthread_mutex_unlock(&lock);
  return found;
}

void faults_add(const struct gpu *gpu, const struct label *label, const char *text) {
  tell_the_command(text);
  size_t size = strlen(text) + 1;
  struct fault *fault = malloc(sizeof *fault + size);
  if (!fault) return;
  *fault = (struct fault){.fields = {gpu->location, label->owner, label->stream, label->position}};
  memcpy(fault->text, text, size);
  pthread_mutex_lock(&lock);
  fault->id = ++count;
  *end = fault;
  end = &fault->next;
  pthread_mutex_unlock(&lock);
}

/* The mark that a wait takes when it starts. */
EXPORT uint64_t rocm_simulator_fault_mark(void) { return collections; }

/* Describes the first fault after an id that had not been collected at a mark. Gives its id, or 0.
 */
EXPORT uint64_t rocm_simulator_next_fault(uint64_t after, uint64_t mark,
                                          uint64_t fields[FAULT_FIELDS], char *text,
                                          uint64_t capacity) {
  pthread_mutex_lock(&lock);
  const struct fault *fault = first;
  while (fault && (fault->id <= after || (fault->collection && fault->collection <= mark))) {
    fault = fault->next;
  }
  uint64_t id = fault ? fault->id : 0;
  if (fault) {
    memcpy(fields, fault->fields, sizeof fault->fields);
    (void)snprintf(text, capacity, "%s", fault->text);
  }
  pthread_mutex_unlock(&lock);
  return id;
}

EXPORT void rocm_simulator_collect_fault(uint64_t id) {
  pthread_mutex_lock(&lock);
  for (end = &first; *end;) {
    struct fault *fault = *end;
    if (fault->id == id && !fault->collection) fault->collection = ++collections;
    if (fault->collection && fault->collection + COLLECTIONS_KEPT < collections) {
      *end = fault->next;
      free(fault);
    } else {
      end = &fault->next;
    }
  }
  pthread_mutex_unlock(&lock);
}
