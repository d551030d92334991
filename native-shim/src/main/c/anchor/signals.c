// Signals stay the host's. LLVM installs crash handlers during its first compile, and would then
// take the SIGSEGV of a JVM safepoint for a crash. Queries work; installs succeed and do nothing.
#include <dlfcn.h>
#include <signal.h>
#include <stddef.h>

int sigaction(int number, const struct sigaction *ignored, struct sigaction *current) {
  (void)ignored;
  __typeof__(sigaction) *next = dlsym(RTLD_NEXT, "sigaction");
  return next(number, NULL, current);
}

int sigaltstack(const stack_t *ignored, stack_t *current) {
  (void)ignored;
  __typeof__(sigaltstack) *next = dlsym(RTLD_NEXT, "sigaltstack");
  return next(NULL, current);
}

sighandler_t signal(int number, sighandler_t ignored) {
  (void)ignored;
  struct sigaction current;
  return sigaction(number, NULL, &current) ? SIG_ERR : current.sa_handler;
}

// What `signal` becomes in strict ISO C.
sighandler_t __sysv_signal(int number, sighandler_t ignored) __attribute__((alias("signal")));
