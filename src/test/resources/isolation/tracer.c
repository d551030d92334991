// A preload in the style of a tracer: it allocates while it loads, wraps a HIP function, and writes
// what it saw from an exit handler.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *greeting;
static int calls;

static void report(void) {
  printf("%s saw %d calls\n", greeting, calls);
  free(greeting);
}

__attribute__((constructor)) static void start(void) {
  greeting = strdup("the tracer");
  if (atexit(report)) abort();
}

int hipRuntimeGetVersion(int *version) {
  int (*next)(int *) = dlsym(RTLD_NEXT, "hipRuntimeGetVersion");
  calls++;
  return next(version);
}
