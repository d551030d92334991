// The few glibc functions that a JDK built for glibc needs in order to run on musl.
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

void *__rawmemchr(const void *bytes, int wanted) {
  const char *at = bytes;
  while (*at != (char)wanted) at++;
  return (void *)at;
}

void *__sched_cpualloc(size_t processors) { return calloc(processors / 64 + 1, 8); }

void __sched_cpufree(void *set) { free(set); }

char *__strdup(const char *text) { return strdup(text); }

char *__strtok_r(char *text, const char *marks, char **rest) { return strtok_r(text, marks, rest); }

void *dlvsym(void *library, const char *name, const char *version) {
  (void)version;
  return dlsym(library, name);
}

int malloc_trim(size_t kept) {
  (void)kept;
  return 0;
}

// HotSpot asks for glibc's version, and cannot start without an answer.
size_t confstr(int name, char *text, size_t size) {
  (void)name;
  if (size) *text = '\0';
  return 1;
}
