// Before glibc 2.34 a namespace has a libpthread of its own, which starts up as if it were the
// process's. It takes two signals, ld.so's hooks and the loading thread from the host's. After that
// the host's setuid and fork hang, and new libraries' static TLS goes uninitialised.
// This file gives all three back.
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "private.h"

#pragma weak dlmopen
#pragma weak dladdr1
const char *gnu_get_libc_version(void) __attribute__((weak));

enum { FIRST_SIGNAL = 32, SIGNALS = 2, KERNEL_SIGSET = 8 };
enum { THREAD_WORDS = 128, LOADER_WORDS = 1024, STACK_SIZE = 16 << 20 };

struct job {
  void *(*load)(void *);
  void *argument;
};

// Where a namespace has its libpthread, or 0.
static ElfW(Addr) libpthread_in(Lmid_t space) {
  void *library = dlmopen(space, "libpthread.so.0", RTLD_LAZY | RTLD_NOLOAD);
  struct link_map *object;
  return library && dlinfo(library, RTLD_DI_LINKMAP, &object) == 0 ? object->l_addr : 0;
}

// ld.so's state, whose layout is private; `count` is how many of its words may be looked at.
static ElfW(Addr) * loader_state(size_t *count) {
  void *state = dlsym(RTLD_DEFAULT, "_rtld_global");
  Dl_info info;
  const ElfW(Sym) *symbol = NULL;
  bool known = state && dladdr1(state, &info, (void **)&symbol, RTLD_DL_SYMENT) && symbol;
  *count = known ? symbol->st_size / sizeof(ElfW(Addr)) : 0;
  if (*count > LOADER_WORDS) *count = LOADER_WORDS;
  return state;
}

// A hook is a word that has moved from a place in one libpthread to the same place in the other.
static void restore_hooks(ElfW(Addr) * now, const ElfW(Addr) * before, size_t count,
                          ElfW(Addr) distance) {
  for (size_t i = 0; i < count; i++) {
    if (now[i] - before[i] == distance) now[i] = before[i];
  }
}

// The thread's list node now forms a ring with a list head in the new libpthread.
static void restore_thread(void **now, void *const *before, ElfW(Addr) theirs) {
  for (size_t i = 0; i + 1 < THREAD_WORDS; i++) {
    Dl_info info;
    void **head = now[i];
    if (head == now[i + 1] && dladdr(head, &info) && (ElfW(Addr))info.dli_fbase == theirs) {
      head[0] = head[1] = head;
      now[i] = before[i];
      now[i + 1] = before[i + 1];
    }
  }
}

static void *load_and_restore(void *pointer) {
  const struct job *job = pointer;
  void *actions[SIGNALS][4];  // The kernel's form: libc refuses to touch these signals.
  for (int i = 0; i < SIGNALS; i++) {
    syscall(SYS_rt_sigaction, FIRST_SIGNAL + i, NULL, actions[i], KERNEL_SIGSET);
  }
  size_t count;
  ElfW(Addr) *state = loader_state(&count);
  ElfW(Addr) state_before[LOADER_WORDS];
  for (size_t i = 0; i < count; i++) state_before[i] = state[i];
  void **thread = (void **)pthread_self();
  void *thread_before[THREAD_WORDS];
  memcpy(thread_before, thread, sizeof thread_before);

  void *library = job->load(job->argument);

  Lmid_t space;
  ElfW(Addr) theirs = library && !dlinfo(library, RTLD_DI_LMID, &space) ? libpthread_in(space) : 0;
  if (theirs) {
    for (int i = 0; i < SIGNALS; i++) {
      syscall(SYS_rt_sigaction, FIRST_SIGNAL + i, actions[i], NULL, KERNEL_SIGSET);
    }
    restore_hooks(state, state_before, count, theirs - libpthread_in(LM_ID_BASE));
    restore_thread(thread, thread_before, theirs);
  }
  return library;
}

void *libpthread_contain(void *(*load)(void *), void *argument) {
  if (!gnu_get_libc_version || strverscmp(gnu_get_libc_version(), "2.34") >= 0) {
    return load(argument);
  }
  // Threads that bring their own stack are on a list apart, which others hardly ever change.
  void *stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (stack == MAP_FAILED) return NULL;
  struct job job = {load, argument};
  void *library = NULL;
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, stack, STACK_SIZE);
  if (!pthread_create(&thread, &attributes, load_and_restore, &job)) pthread_join(thread, &library);
  pthread_attr_destroy(&attributes);
  munmap(stack, STACK_SIZE);
  return library;
}
