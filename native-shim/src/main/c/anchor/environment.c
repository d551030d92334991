// A private environment. The namespace's libc starts with a pointer to the host's array, which the
// host's next setenv may free.
#include "host.h"

__attribute__((constructor)) static void use_copy(void) { environ = host.environment; }
