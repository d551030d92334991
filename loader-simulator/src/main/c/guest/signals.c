/* A JVM faults on purpose, and a program may set handlers at any time. So we take those signals and
 * keep the program's handlers aside. Every other signal stays the program's alone. */
#include <dlfcn.h>
#include <signal.h>
#include <stddef.h>

#include "guest.h"

static const int FAULTS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};

static int (*_Atomic jvm_handles)(int number, siginfo_t *info, void *context, int or_abort);
static struct sigaction programs[NSIG];
static _Thread_local bool is_starting;

static int real_sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  static __typeof__(sigaction) *_Atomic next;
  if (!next) next = dlsym(RTLD_NEXT, "sigaction");
  return next(number, action, old);
}

static bool is_shared(int number) {
  for (size_t i = 0; jvm_handles && i < sizeof FAULTS / sizeof *FAULTS; i++) {
    if (FAULTS[i] == number) return true;
  }
  return false;
}

static void on_fault(int number, siginfo_t *info, void *context) {
  if (info->si_code > 0 && jvm_handles(number, info, context, 0)) return;
  struct sigaction action = programs[number];
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
    if (action.sa_handler == SIG_IGN && info->si_code <= 0) return;
    real_sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    (void)raise(number);
    return;
  }
  if (action.sa_flags & SA_RESETHAND) programs[number].sa_handler = SIG_DFL;
  if (!(action.sa_flags & SA_NODEFER)) sigaddset(&action.sa_mask, number);
  pthread_sigmask(SIG_BLOCK, &action.sa_mask, NULL);
  if (action.sa_flags & SA_SIGINFO) {
    action.sa_sigaction(number, info, context);
  } else {
    action.sa_handler(number);
  }
}

bool signals_share_with(void *libjvm) {
  void *handler = dlsym(libjvm, "JVM_handle_linux_signal");
  if (!handler) return false;
  struct sigaction ours = {.sa_sigaction = on_fault,
                           .sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER | SA_ONSTACK};
  for (size_t i = 0; i < sizeof FAULTS / sizeof *FAULTS; i++)
    real_sigaction(FAULTS[i], NULL, &programs[FAULTS[i]]);
  jvm_handles = handler;
  for (size_t i = 0; i < sizeof FAULTS / sizeof *FAULTS; i++)
    real_sigaction(FAULTS[i], &ours, NULL);
  return true;
}

void signals_set_starting(bool starting) { is_starting = starting; }

EXPORT int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  if (is_starting) {
    if (old) *old = (struct sigaction){.sa_handler = SIG_DFL};
    return 0;
  }
  if (!is_shared(number)) return real_sigaction(number, action, old);
  struct sigaction before = programs[number];
  if (action) programs[number] = *action;
  if (old) *old = before;
  return 0;
}

EXPORT sighandler_t signal(int number, sighandler_t handler) {
  struct sigaction old;
  struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
  return sigaction(number, &action, &old) ? SIG_ERR : old.sa_handler;
}
