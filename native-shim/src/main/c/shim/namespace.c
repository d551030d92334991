// The one namespace that the runtime lives in. Nothing is ever closed: glibc does not give a
// namespace's static TLS back, and the runtime's threads never stop.
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>

#include "private.h"
#include "shim.h"

// Weak, so that the same file loads on musl, which has neither.
#pragma weak dlmopen
#pragma weak dladdr1

static Lmid_t space = LM_ID_BASE;
static void *root;
static struct link_map *anchor;

static void put_text(char *text, const char *value) {
  (void)snprintf(text, ROCM_LOADER_TEXT, "%s", value);
}

static void *explained(void *library, char *error_text) {
  if (!library) {
    const char *reason = dlerror();
    put_text(error_text, reason ? reason : "not loaded");
  }
  return library;
}

static struct link_map *object_at(void *address) {
  Dl_info info;
  struct link_map *object = NULL;
  return address && dladdr1(address, &info, (void **)&object, RTLD_DL_LINKMAP) ? object : NULL;
}

int rocm_loader_has_namespaces(void) { return dlmopen != NULL; }

int rocm_loader_is_private(void *library) {
  Lmid_t id;
  return dlmopen && dlinfo(library, RTLD_DI_LMID, &id) == 0 && id != LM_ID_BASE;
}

bool namespace_join(void *library) {
  if (!rocm_loader_is_private(library)) return true;
  return guard_enable(library) && dlinfo(library, RTLD_DI_LMID, &space) == 0;
}

struct request {
  const char *path;
  char *error_text;
};

static void *load_root(void *pointer) {
  const struct request *request = pointer;
  return explained(dlmopen(LM_ID_NEWLM, request->path, RTLD_NOW), request->error_text);
}

int rocm_loader_create_namespace(const char *path, char *error_text) {
  if (!dlmopen || space != LM_ID_BASE) {
    put_text(error_text, dlmopen ? "there is one already" : "this C library has no dlmopen");
    return -1;
  }
  put_text(error_text, "no thread could be started for it");
  void *first = libpthread_contain(load_root, &(struct request){path, error_text});
  if (!first) return -1;
  if (!namespace_join(first)) {
    put_text(error_text, "its C library is not glibc");
    return -1;
  }
  root = first;
  anchor = object_at(dlsym(root, "rocm_loader_anchor"));
  return 0;
}

void *rocm_loader_open(const char *name, int only_if_loaded, char *error_text) {
  int flags = RTLD_NOW | RTLD_NODELETE | (only_if_loaded ? RTLD_NOLOAD : 0);
  guard_prepare_thread();  // The library's constructors run on this thread.
  return explained(space == LM_ID_BASE ? dlopen(name, flags) : dlmopen(space, name, flags),
                   error_text);
}

int rocm_loader_path(void *library, char *path_text) {
  struct link_map *object;
  if (dlinfo(library, RTLD_DI_LINKMAP, &object)) return -1;
  put_text(path_text, object->l_name);
  return 0;
}

void *namespace_interposer(const char *name, void *own) {
  void *address = anchor ? dlsym(root, name) : NULL;
  struct link_map *owner = address == own ? NULL : object_at(address);
  for (struct link_map *object = anchor; owner && object; object = object->l_prev) {
    if (object == owner) return address;
  }
  return NULL;
}
