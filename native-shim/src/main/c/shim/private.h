// What the shim's files share, and do not export.
#ifndef ROCM_LOADER_PRIVATE_H
#define ROCM_LOADER_PRIVATE_H

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>

#pragma GCC visibility push(hidden)

// The definition of `name` in a preload or the anchor, or NULL. `own` is the library's own.
void *namespace_interposer(const char *name, void *own);
// Makes the namespace of `library` the runtime's.
bool namespace_join(void *library);

// Runs `load`, which creates a namespace and returns its first object, and returns that.
void *libpthread_contain(void *(*load)(void *), void *argument);

// The start of a library that is one segment of data.
enum { IMAGE_SEGMENTS = 3 };
struct image_head {
  Elf64_Ehdr header;
  Elf64_Phdr segments[IMAGE_SEGMENTS];
};
struct image_head image_head(size_t size, size_t dynamic, size_t dynamic_size,
                             bool executable_stack);

size_t root_write(void *out, size_t capacity, const char *needed, bool executable_stack);

// Turns guards on, for the libc that `library` uses.
bool guard_enable(void *library);
// A pointer that prepares the calling thread and jumps to `function`; NULL if memory ran out.
void *guard_for(void *function, bool share_errno);
void guard_prepare_thread(void);

#pragma GCC visibility pop

#endif
