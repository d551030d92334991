// No static destructors at exit: a JVM exits while its daemon threads still run, perhaps inside
// LLVM or HIP. Preloads keep their handlers, since a tracer writes its results from one.
#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>

enum { KEEP_LOOKING, IN_PRELOAD, PAST_PRELOADS };

static bool contains(const struct dl_phdr_info *object, const void *address) {
  for (int i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    ElfW(Addr) offset = (ElfW(Addr))address - object->dlpi_addr - segment->p_vaddr;
    if (segment->p_type == PT_LOAD && offset < segment->p_memsz) return true;
  }
  return false;
}

// The namespace's objects come in load order: the root, the preloads, then the anchor.
static int locate(struct dl_phdr_info *object, size_t size, void *address) {
  (void)size;
  if (contains(object, (const void *)locate)) return PAST_PRELOADS;
  return contains(object, address) ? IN_PRELOAD : KEEP_LOOKING;
}

int __cxa_atexit(void (*handler)(void *), void *argument, void *library) {
  if (dl_iterate_phdr(locate, library) != IN_PRELOAD) return 0;
  __typeof__(__cxa_atexit) *next = dlsym(RTLD_NEXT, "__cxa_atexit");
  return next(handler, argument, library);
}
