// One heap for the process. The namespace's own malloc keeps a cache per thread, which only its own
// libc would free, and that libc never learns that one of the host's threads has ended.
#include <errno.h>
#include <stdint.h>

#include "host.h"

// The host's allocator sets the host's errno, which the caller does not see.
static void *reported(void *memory) {
  if (!memory) errno = ENOMEM;
  return memory;
}

void *malloc(size_t size) { return reported(host.malloc(size)); }

void *calloc(size_t count, size_t size) { return reported(host.calloc(count, size)); }

void *realloc(void *memory, size_t size) {
  void *moved = host.realloc(memory, size);
  return size ? reported(moved) : moved;
}

void free(void *memory) { host.free(memory); }

size_t malloc_usable_size(void *memory) { return host.malloc_usable_size(memory); }

int posix_memalign(void **memory, size_t alignment, size_t size) {
  return host.posix_memalign(memory, alignment, size);
}

void *memalign(size_t alignment, size_t size) { return reported(host.memalign(alignment, size)); }

// These three go through memalign because a host's replacement malloc may not define them.
void *aligned_alloc(size_t alignment, size_t size) { return memalign(alignment, size); }

void *valloc(size_t size) { return memalign((size_t)getpagesize(), size); }

void *pvalloc(size_t size) {
  size_t page = (size_t)getpagesize();
  return size > SIZE_MAX - page ? reported(NULL) : memalign(page, (size + page - 1) & -page);
}
