/* Finds the function that one of ours stands in front of. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "simulator.h"

enum { OLDEST_HIP = 5, NEWEST_HIP = 12 };

static void *in_loaded(const char *soname, const char *name) {
  void *library = dlopen(soname, RTLD_LAZY | RTLD_NOLOAD);
  return library ? dlsym(library, name) : NULL;
}

/* RTLD_NEXT misses a runtime that a plug-in has brought, and HIP in rocm-loader's namespace. */
void *next_function(const char *name) {
  void *function = dlsym(RTLD_NEXT, name);
  if (!function && strncmp(name, "hsa_", 4) == 0) return in_loaded("libhsa-runtime64.so.1", name);
  for (int major = OLDEST_HIP; !function && major <= NEWEST_HIP && *name == 'h'; major++) {
    char soname[sizeof "libamdhip64.so.99"];
    (void)snprintf(soname, sizeof soname, "libamdhip64.so.%d", major);
    function = in_loaded(soname, name);
  }
  return function;
}
