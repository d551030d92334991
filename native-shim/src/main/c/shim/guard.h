// Shared by guard.c and the assembly for each processor.
#ifndef ROCM_LOADER_GUARD_H
#define ROCM_LOADER_GUARD_H

// A stub finds its slot this far after itself. No page is larger.
#define GUARD_BLOCK 65536
// The size of a stub, and of a slot.
#define GUARD_STUB 16
// How many bytes of stack arguments the guard that shares errno passes on.
#define GUARD_STACK_ARGUMENTS 512

#endif
