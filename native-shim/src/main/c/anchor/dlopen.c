// ld.so crashes on RTLD_GLOBAL outside the host's namespace, so dlopen drops that flag.
//
// glibc takes the namespace and the RUNPATH from dlopen's return address. The real one must
// therefore be reached by a jump, which C cannot promise.
#include <dlfcn.h>

_Static_assert(RTLD_GLOBAL == 0x100, "the masks below");

__attribute__((used)) static void *next_dlopen(void) {
  void *volatile next = dlsym(RTLD_NEXT, "dlopen");  // volatile: dlsym, too, looks at its caller.
  return next;
}

#if defined(__x86_64__)
#define BODY                                                     \
  "push %rdi\n push %rsi\n push %rax\n .cfi_def_cfa_offset 32\n" \
  "call next_dlopen\n"                                           \
  "pop %rsi\n pop %rsi\n pop %rdi\n .cfi_def_cfa_offset 8\n"     \
  "and $~0x100, %esi\n"                                          \
  "jmp *%rax\n"
#elif defined(__aarch64__)
#define BODY                                          \
  "stp x0, x1, [sp, -32]!\n .cfi_def_cfa_offset 32\n" \
  "str x30, [sp, 16]\n .cfi_offset x30, -16\n"        \
  "bl next_dlopen\n"                                  \
  "mov x16, x0\n"                                     \
  "ldr x30, [sp, 16]\n .cfi_restore x30\n"            \
  "ldp x0, x1, [sp], 32\n .cfi_def_cfa_offset 0\n"    \
  "and w1, w1, ~0x100\n"                              \
  "br x16\n"
#endif

__asm__(
    ".pushsection .text\n .balign 16\n .globl dlopen\n .type dlopen, %function\n"
    "dlopen:\n .cfi_startproc\n" BODY ".cfi_endproc\n .size dlopen, . - dlopen\n .popsection");
