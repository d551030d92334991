// One set of thread-specific keys. Both libcs store values in the same array of each thread, so a
// second allocator would hand out keys that the JVM already uses.
#include <threads.h>

#include "host.h"

int pthread_key_create(pthread_key_t *key, void (*destructor)(void *)) {
  return host.pthread_key_create(key, destructor);
}

int __pthread_key_create(pthread_key_t *key, void (*destructor)(void *)) {
  return host.pthread_key_create(key, destructor);
}

int pthread_key_delete(pthread_key_t key) { return host.pthread_key_delete(key); }

void *pthread_getspecific(pthread_key_t key) { return host.pthread_getspecific(key); }

int pthread_setspecific(pthread_key_t key, const void *value) {
  return host.pthread_setspecific(key, value);
}

int tss_create(tss_t *key, tss_dtor_t destructor) {
  return host.pthread_key_create(key, destructor) ? thrd_error : thrd_success;
}

void tss_delete(tss_t key) { host.pthread_key_delete(key); }

void *tss_get(tss_t key) { return host.pthread_getspecific(key); }

int tss_set(tss_t key, void *value) {
  return host.pthread_setspecific(key, value) ? thrd_error : thrd_success;
}
