// Destructors of thread_local objects go on the host's list: only that one runs when a thread ends.
#include "host.h"

int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library) {
  return host.__cxa_thread_atexit_impl(destructor, object, library);
}
