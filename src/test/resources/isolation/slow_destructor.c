// A host library that takes its time at exit, after the namespace's destructors have run.
#include <unistd.h>

__attribute__((destructor)) static void linger(void) { sleep(2); }
