// The heap is the host's, and only the host's fork keeps the heap's locks usable in the child.
#include <errno.h>

#include "host.h"

pid_t fork(void) {
  pid_t child = host.fork();
  if (child < 0) errno = EAGAIN;
  return child;
}

int __register_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void),
                      void *library) {
  return host.__register_atfork(prepare, parent, child, library);
}
