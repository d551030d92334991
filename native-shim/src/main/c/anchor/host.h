// The anchor's way to the host's libc.
//
// The shim fills this table in the anchor's file image before loading it. The forwards then work
// from the first instruction that runs in the namespace, a preload's constructor included.
#ifndef ROCM_LOADER_HOST_H
#define ROCM_LOADER_HOST_H

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library);
int __register_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void),
                      void *library);

// clang-format off
#define HOST_FUNCTIONS(X) \
  X(malloc) X(calloc) X(realloc) X(free) X(memalign) X(posix_memalign) X(malloc_usable_size) \
  X(pthread_create) X(pthread_join) X(pthread_tryjoin_np) X(pthread_timedjoin_np) \
  X(pthread_detach) X(pthread_exit) \
  X(pthread_key_create) X(pthread_key_delete) X(pthread_getspecific) X(pthread_setspecific) \
  X(__cxa_thread_atexit_impl) X(fork) X(__register_atfork)
// clang-format on

#define HOST_MARKER "rocm-loader: the host's libc, 1"

struct host {
  char marker[sizeof HOST_MARKER];
  char **environment;
#define FIELD(name) __typeof__(name) *name;  // NOLINT(bugprone-macro-parentheses): a declarator
  HOST_FUNCTIONS(FIELD)
#undef FIELD
};

extern struct host host __attribute__((visibility("hidden")));

#endif
