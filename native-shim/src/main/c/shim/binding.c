// Fills the anchor's table of host functions, in its file image.
#include <stdbool.h>
#include <string.h>

#include "../anchor/host.h"
#include "shim.h"

// Weak, so that the same file loads on musl.
#pragma weak __cxa_thread_atexit_impl
#pragma weak __register_atfork

static const char *next_in(const char *list) { return list + strlen(list) + 1; }

static bool overridden(const char *variable, const char *overrides) {
  size_t name_and_sign = strcspn(variable, "=") + 1;
  for (; *overrides; overrides = next_in(overrides)) {
    if (strncmp(variable, overrides, name_and_sign) == 0) return true;
  }
  return false;
}

// One block holds the array and its strings, and lives as long as the process.
static char **copy_environment(const char *overrides) {
  char *none = NULL;
  char **variables = environ ? environ : &none;
  size_t inherited = 0;
  size_t added = 0;
  size_t bytes = 0;
  for (; variables[inherited]; inherited++) bytes += strlen(variables[inherited]) + 1;
  for (const char *at = overrides; *at; at = next_in(at), added++) bytes += strlen(at) + 1;

  char **copy = calloc(1, (inherited + added + 1) * sizeof *copy + bytes);
  if (!copy) return NULL;
  char **entry = copy;
  char *text = (char *)(copy + inherited + added + 1);
  for (const char *at = overrides; *at; at = next_in(at)) {
    *entry++ = text;
    text = stpcpy(text, at) + 1;
  }
  for (size_t i = 0; i < inherited; i++) {
    if (overridden(variables[i], overrides)) continue;
    *entry++ = text;
    text = stpcpy(text, variables[i]) + 1;
  }
  return copy;
}

int rocm_loader_bind_anchor(void *image, size_t size, const char *variables) {
  struct host table = {.marker = HOST_MARKER};
  char *place = memmem(image, size, table.marker, sizeof table.marker);
  if (!place || (size_t)(place - (char *)image) + sizeof table > size) return -1;
    // By relocation, so that these are the very functions that the host's code calls. dlsym would
    // miss an allocator that defines only versioned symbols, as glibc's libc_malloc_debug does.
#define BIND(name) table.name = name;
  HOST_FUNCTIONS(BIND)
#undef BIND
  if (!table.__cxa_thread_atexit_impl || !table.__register_atfork) return -1;
  table.environment = copy_environment(variables);
  if (!table.environment) return -1;
  memcpy(place, &table, sizeof table);
  return 0;
}
