// What the process loaded, kept for class loaders that come later. Only Java reads the format.
#include <stdlib.h>
#include <string.h>

#include "shim.h"

static void *stored;
static size_t stored_size;

int rocm_loader_version(void) { return ROCM_LOADER_VERSION; }

size_t rocm_loader_read_record(void *out, size_t capacity) {
  if (stored) memcpy(out, stored, stored_size < capacity ? stored_size : capacity);
  return stored_size;
}

int rocm_loader_store_record(const void *record, size_t size) {
  void *copy = malloc(size);
  if (!copy) return -1;
  free(stored);
  stored = memcpy(copy, record, size);
  stored_size = size;
  return 0;
}
