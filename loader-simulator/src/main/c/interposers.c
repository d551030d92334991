/* Stands between HSA and its callers, to learn each buffer's exact size and where code is loaded.
 * Unless kernels are emulated, only allocations are noted. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "simulator.h"

/* HSA's handles are structs of one integer, and its statuses are 0 for success. */
typedef uint64_t handle;

/* An unused range follows each buffer, so that an overrun does not land in the next one. */
enum { SMALLEST_GAP = 64 << 10, LARGEST_GAP = 1 << 20 };

/* From hsa_ven_amd_loader.h. */
enum { LOADER_EXTENSION = 0x201, FILE_START = 5, FILE_SIZE = 6, LOAD_START = 9, LOAD_SIZE = 10 };
struct loader_functions {
  void *others[4];
  int (*get_info)(handle code, int attribute, void *value);
};
int hsa_system_get_major_extension_table(uint16_t extension, uint16_t major, size_t size,
                                         void *table);

static uint64_t gap_after(uint64_t size) {
  if (!queues_are_emulating() || !size || size > UINT64_MAX / 2) return 0;
  return size < SMALLEST_GAP ? SMALLEST_GAP : size < LARGEST_GAP ? size & -4096UL : LARGEST_GAP;
}

static void note_allocation(void *start, uint64_t size, uint64_t gap) {
  memory_lock();
  if (buffers_add((uintptr_t)start, size, gap)) memory_excuse((uintptr_t)start, (int64_t)gap);
  memory_unlock();
}

/* This comes before the real call, after which another thread may be given the address. */
static void note_free(void *start) {
  memory_lock();
  struct buffer *buffer = buffers_from((uintptr_t)start);
  if (buffer && buffer->address == (uintptr_t)start && !buffer->freed) {
    memory_excuse(buffer->address, -(int64_t)(buffer->extent - buffer->size));
    buffers_close(buffer);
  }
  memory_unlock();
}

EXPORT int hsa_amd_memory_pool_allocate(handle pool, size_t size, uint32_t flags, void **start) {
  uint64_t gap = gap_after(size);
  int status = NEXT(hsa_amd_memory_pool_allocate)(pool, size + gap, flags, start);
  if (status && gap) {
    gap = 0;
    status = NEXT(hsa_amd_memory_pool_allocate)(pool, size, flags, start);
  }
  if (!status) note_allocation(*start, size, gap);
  return status;
}

EXPORT int hsa_amd_memory_pool_free(void *start) {
  note_free(start);
  return NEXT(hsa_amd_memory_pool_free)(start);
}

/* A region is a pool by an older name. */
EXPORT int hsa_memory_allocate(handle region, size_t size, void **start) {
  return hsa_amd_memory_pool_allocate(region, size, 0, start);
}

EXPORT int hsa_memory_free(void *start) {
  note_free(start);
  return NEXT(hsa_memory_free)(start);
}

/* Memory can be locked more than once, and ranges that overlap become one. */
static void note_lock(void *on_gpu, uint64_t size) {
  if (!queues_are_emulating()) return;
  uint64_t start = (uintptr_t)on_gpu;
  uint64_t end = start + size;
  bool known = false;
  memory_lock();
  for (const struct buffer *other = buffers_from(start); other && other->address < end;
       other = buffers_from(other->address + other->extent)) {
    if (other->freed) continue;
    known |= other->address <= start && end <= other->address + other->extent;
    if (other->address < start) start = other->address;
    if (other->address + other->size > end) end = other->address + other->size;
  }
  if (!known) buffers_add(start, end - start, 0);
  memory_unlock();
}

EXPORT int hsa_amd_memory_lock(void *host, size_t size, handle *agents, int count, void **on_gpu) {
  int status = NEXT(hsa_amd_memory_lock)(host, size, agents, count, on_gpu);
  if (!status) note_lock(*on_gpu, size);
  return status;
}

EXPORT int hsa_amd_memory_lock_to_pool(void *host, size_t size, handle *agents, int count,
                                       handle pool, uint32_t flags, void **on_gpu) {
  int status = NEXT(hsa_amd_memory_lock_to_pool)(host, size, agents, count, pool, flags, on_gpu);
  if (!status) note_lock(*on_gpu, size);
  return status;
}

/* Lines are not loaded, and the caller may free the file, so one that has them is copied. */
static struct span copy_if_it_has_lines(struct span file) {
  static const char SECTION[] = ".debug_line";
  if (!file.start || !memmem(file.start, file.size, SECTION, sizeof SECTION)) {
    return (struct span){0};
  }
  char *copy = malloc(file.size);
  return copy ? (struct span){memcpy(copy, file.start, file.size), file.size} : (struct span){0};
}

static void note_code(handle executable, handle code) {
  struct loader_functions loader;
  uint64_t start = 0;
  uint64_t size = 0;
  struct span file = {0};
  if (NEXT(hsa_system_get_major_extension_table)(LOADER_EXTENSION, 1, sizeof loader, &loader) ||
      loader.get_info(code, LOAD_START, &start) || loader.get_info(code, LOAD_SIZE, &size)) {
    return;
  }
  loader.get_info(code, FILE_START, (void *)&file.start);
  loader.get_info(code, FILE_SIZE, &file.size);
  memory_lock();
  struct buffer *buffer = buffers_add(start, size, 0);
  if (buffer) {
    buffer->executable = executable;
    buffer->debug_file = copy_if_it_has_lines(file);
  }
  memory_unlock();
}

EXPORT int hsa_executable_load_agent_code_object(handle executable, handle agent, handle reader,
                                                 const char *options, handle *loaded) {
  handle code = 0;
  int status =
      NEXT(hsa_executable_load_agent_code_object)(executable, agent, reader, options, &code);
  if (status) return status;
  if (loaded) *loaded = code;
  if (queues_are_emulating()) note_code(executable, code);
  return 0;
}

EXPORT int hsa_executable_destroy(handle executable) {
  memory_lock();
  for (struct buffer *buffer = buffers_from(0); buffer && executable;
       buffer = buffers_from(buffer->address + buffer->extent)) {
    if (buffer->executable == executable) buffers_close(buffer);
  }
  memory_unlock();
  return NEXT(hsa_executable_destroy)(executable);
}
