// Sharing HIP with native code. The driver allows one session per process, so a second copy of HIP
// would see no device. rocMLIR's loader offers its copy through a well-known function; so do we.
#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "private.h"
#include "shim.h"

static void *offered;

struct names {
  char **items;
  size_t count;
};

static int add_name(struct dl_phdr_info *object, size_t size, void *pointer) {
  (void)size;
  struct names *names = pointer;
  char **items = realloc(names->items, (names->count + 1) * sizeof *items);
  if (!items) return 1;
  names->items = items;
  items[names->count] = strdup(object->dlpi_name);
  if (items[names->count]) names->count++;
  return 0;
}

// Through each object's own handle: the global scope lacks those that System.load brought in.
static void *owned_by(const char *name) {
  void *object = dlopen(*name ? name : NULL, RTLD_LAZY | RTLD_NOLOAD);
  if (!object) return NULL;
  void *(*get)(void) = dlsym(object, "mlirRocmSystemDetectGetHipHandle");
  void *hip = get ? get() : NULL;
  if (!hip) dlclose(object);
  return hip;
}

static void *named_like(const char *name, const char *prefix) {
  const char *slash = strrchr(name, '/');
  if (strncmp(slash ? slash + 1 : name, prefix, strlen(prefix)) != 0) return NULL;
  return dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
}

int rocm_loader_find_runtime(const char *prefix, int ask_owners, void **library) {
  // The names come first: dlopen inside the iteration would take ld.so's locks out of order.
  struct names names = {0};
  dl_iterate_phdr(add_name, &names);
  int whose = ROCM_LOADER_NOBODY;
  for (size_t i = 0; ask_owners && !whose && i < names.count; i++) {
    if ((*library = owned_by(names.items[i]))) whose = ROCM_LOADER_OWNER;
  }
  for (size_t i = 0; !whose && i < names.count; i++) {
    if ((*library = named_like(names.items[i], prefix))) whose = ROCM_LOADER_HOST;
  }
  for (size_t i = 0; i < names.count; i++) free(names.items[i]);
  free(names.items);
  return whose;
}

int rocm_loader_adopt(void *library) { return namespace_join(library) ? 0 : -1; }

void rocm_loader_offer_hip(void *library) {
  __atomic_store_n(&offered, library, __ATOMIC_RELEASE);
  // Global only now: with nothing to offer, the shim would hide a real owner that loads later.
  dlopen("librocm-loader-shim.so", RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
}

void *mlirRocmSystemDetectGetHipHandle(void) {
  void *hip = __atomic_load_n(&offered, __ATOMIC_ACQUIRE);
  if (hip) guard_prepare_thread();  // The caller's own dlsym gives it unguarded pointers.
  return hip;
}
