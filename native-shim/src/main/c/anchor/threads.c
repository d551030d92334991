// Every thread is the host's. One that the namespace's libc made would crash in the host's libc
// during a callback, and would never run the key destructor that detaches it from the JVM.
#include <errno.h>
#include <locale.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>
#include <threads.h>
#include <time.h>

#include "host.h"

struct start {
  void *(*posix)(void *);
  int (*c11)(void *);
  void *argument;
};

static void *run(void *pointer) {
  struct start start = *(struct start *)pointer;
  host.free(pointer);
  uselocale(uselocale(NULL));  // Sets this thread's ctype tables, as the call guard does.
  return start.posix ? start.posix(start.argument) : (void *)(intptr_t)start.c11(start.argument);
}

// ROCm aborts, or for good finds no GPU, if it cannot have a thread, so it waits for one. Under a
// limit on address space, the same error means no room for a stack, which does not pass.
static bool waited_for_a_thread(int error) {
  struct rlimit space;
  if (error != EAGAIN || getrlimit(RLIMIT_AS, &space) || space.rlim_cur != RLIM_INFINITY)
    return false;
  nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
  return true;
}

static int create(pthread_t *thread, const pthread_attr_t *attributes, struct start start) {
  struct start *copy = host.malloc(sizeof *copy);
  if (!copy) return EAGAIN;
  *copy = start;
  int error;
  do {
    error = host.pthread_create(thread, attributes, run, copy);
  } while (waited_for_a_thread(error));
  if (error) host.free(copy);
  return error;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *),
                   void *argument) {
  return create(thread, attributes, (struct start){.posix = function, .argument = argument});
}

int pthread_join(pthread_t thread, void **result) { return host.pthread_join(thread, result); }

int pthread_tryjoin_np(pthread_t thread, void **result) {
  return host.pthread_tryjoin_np(thread, result);
}

int pthread_timedjoin_np(pthread_t thread, void **result, const struct timespec *deadline) {
  return host.pthread_timedjoin_np(thread, result, deadline);
}

int pthread_detach(pthread_t thread) { return host.pthread_detach(thread); }

void pthread_exit(void *result) {
  host.pthread_exit(result);
  __builtin_unreachable();
}

// glibc's C11 functions call its pthread functions directly, past any interposer.
int thrd_create(thrd_t *thread, thrd_start_t function, void *argument) {
  int error = create(thread, NULL, (struct start){.c11 = function, .argument = argument});
  return error ? thrd_error : thrd_success;
}

int thrd_join(thrd_t thread, int *result) {
  void *value;
  if (host.pthread_join(thread, &value)) return thrd_error;
  if (result) *result = (int)(intptr_t)value;
  return thrd_success;
}

int thrd_detach(thrd_t thread) { return host.pthread_detach(thread) ? thrd_error : thrd_success; }

void thrd_exit(int result) { pthread_exit((void *)(intptr_t)result); }
