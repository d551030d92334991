// A preload for the host that stands for ulimit -u, which root is not held to.
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

struct start {
  void *(*function)(void *);
  void *argument;
};

static _Atomic long running, limit = 1 << 20;

void leave_threads(long free) { limit = running + free; }

static void *run(void *pointer) {
  struct start start = *(struct start *)pointer;
  free(pointer);
  void *result = start.function(start.argument);
  running--;
  return result;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *),
                   void *argument) {
  __typeof__(pthread_create) *next = dlsym(RTLD_NEXT, "pthread_create");
  struct start *start = malloc(sizeof *start);
  if (!start) return EAGAIN;
  *start = (struct start){function, argument};
  int error = ++running > limit ? EAGAIN : next(thread, attributes, run, start);
  if (error) {
    running--;
    free(start);
  }
  return error;
}
