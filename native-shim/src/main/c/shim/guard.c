// The call guard. The namespace's libc sets a thread's ctype tables only if it started that thread;
// on any other, isalpha or strtol reads through a null pointer.
//
// The check must be part of the native call, because a virtual thread may change OS threads between
// two calls. So Java gets stubs, which look at the table pointer itself and then jump.
#include "guard.h"

#include <dlfcn.h>
#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <search.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#include "private.h"

#pragma GCC visibility push(hidden)
// From the assembly.
extern const char guard_stub[GUARD_STUB], guard_enter[], guard_enter_with_errno[];
char *guard_thread_pointer(void);
// For the assembly: offsets from the thread pointer. A libc's TLS is static, so they never vary.
ptrdiff_t guard_ctype_offset, guard_errno_offset, guard_host_errno_offset;
#pragma GCC visibility pop

struct slot {
  void *function;
  const void *entry;
};
_Static_assert(sizeof(struct slot) == GUARD_STUB, "stubs and slots advance together");

static locale_t (*namespace_uselocale)(locale_t);
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct slot *next_slot, *last_slot;
// A function keeps its stub, so that redeploying an application costs no memory.
static void *known_slots;

bool guard_enable(void *library) {
  void *(*ctype_location)(void) = dlsym(library, "__ctype_b_loc");
  int *(*errno_location)(void) = dlsym(library, "__errno_location");
  locale_t (*use)(locale_t) = dlsym(library, "uselocale");
  if (!ctype_location || !errno_location || !use) return false;
  char *thread = guard_thread_pointer();
  guard_ctype_offset = (char *)ctype_location() - thread;
  guard_errno_offset = (char *)errno_location() - thread;
  guard_host_errno_offset = (char *)&errno - thread;
  namespace_uselocale = use;
  return true;
}

void guard_prepare_thread(void) {
  if (namespace_uselocale) namespace_uselocale(namespace_uselocale(NULL));
}

// Every stub is the same code, so a block is written once and is never writable again.
static bool add_block(void) {
  size_t size = 2 * (size_t)GUARD_BLOCK;
  char *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block == MAP_FAILED) return false;
  for (size_t at = 0; at < GUARD_BLOCK; at += GUARD_STUB)
    memcpy(block + at, guard_stub, GUARD_STUB);
  __builtin___clear_cache(block, block + GUARD_BLOCK);
  if (mprotect(block, GUARD_BLOCK, PROT_READ | PROT_EXEC)) {
    munmap(block, size);
    return false;
  }
  next_slot = (struct slot *)(block + GUARD_BLOCK);
  last_slot = (struct slot *)(block + size);
  return true;
}

static int compare(const void *left, const void *right) {
  return memcmp(left, right, sizeof(struct slot));
}

void *guard_for(void *function, bool share_errno) {
  if (!namespace_uselocale) return function;
  char *stub = NULL;
  pthread_mutex_lock(&lock);
  if (next_slot != last_slot || add_block()) {
    *next_slot = (struct slot){function, share_errno ? guard_enter_with_errno : guard_enter};
    struct slot **found = tsearch(next_slot, &known_slots, compare);
    if (found) {
      stub = (char *)*found - GUARD_BLOCK;
      if (*found == next_slot) next_slot++;
    }
  }
  pthread_mutex_unlock(&lock);
  return stub;
}
