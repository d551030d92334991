/* `rocm-loader run` becomes this program, since a JVM cannot pass signals on.
 * Usage: rocm-run FOLDER PRELOADS PROGRAM ARGUMENT...   The folder is removed at the end. */
#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* The last three are as env(1) has them. */
enum { FAULT = 1, CANNOT_RUN = 125, NOT_EXECUTABLE = 126, NOT_FOUND = 127 };
enum { OPEN_FOLDERS = 16 };

static _Noreturn void become(const char *preloads, char **words, pid_t parent) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  /* SIGKILL cannot be passed on. */
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent ||
      setenv("LD_PRELOAD", preloads, 1)) {
    _exit(CANNOT_RUN);
  }
  execvp(words[0], words);
  int error = errno;
  (void)fprintf(stderr, "rocm-loader: Cannot run %s: %s.\n", words[0], strerror(error));
  _exit(error == ENOENT ? NOT_FOUND : NOT_EXECUTABLE);
}

static int await(pid_t child, const sigset_t *signals) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t info;
    int number = sigwaitinfo(signals, &info);
    /* A terminal sends its signals to the program too. */
    if (number > 0 && number != SIGCHLD && info.si_code <= 0 && info.si_pid != child)
      kill(child, number);
  }
  return status;
}

/* Each was printed as it happened, but a test runner may have hidden that. */
static bool report_faults(void) {
  const char *path = getenv("ROCM_SIMULATOR_FAULTS");
  FILE *file = path ? fopen(path, "re") : NULL;
  if (!file) return false;
  char *first = NULL;
  size_t capacity = 0;
  long count = getdelim(&first, &capacity, '\0', file) > 0;
  for (int next; (next = getc(file)) != EOF;) count += next == '\0';
  if (count == 1) (void)fprintf(stderr, "rocm-loader: A kernel failed. %s\n", first);
  if (count > 1)
    (void)fprintf(stderr, "rocm-loader: %ld kernels failed. The first: %s\n", count, first);
  free(first);
  (void)fclose(file);
  return count > 0;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *place) {
  (void)status, (void)type, (void)place;
  (void)remove(path);
  return 0;
}

static _Noreturn void die_of(int number) {
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, number);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  (void)signal(number, SIG_DFL);
  (void)raise(number);
  sigprocmask(SIG_UNBLOCK, &only, NULL);
  _exit(128 + number);
}

int main(int count, char **words) {
  if (count < 4) return CANNOT_RUN;
  sigset_t signals;
  sigfillset(&signals);
  /* A shell stops and continues the whole job. */
  sigdelset(&signals, SIGTSTP);
  sigdelset(&signals, SIGTTIN);
  sigdelset(&signals, SIGTTOU);
  sigprocmask(SIG_SETMASK, &signals, NULL);
  (void)signal(SIGCHLD, SIG_DFL);
  pid_t self = getpid();
  pid_t child = fork();
  if (child == 0) become(words[2], words + 3, self);
  if (child < 0) perror("rocm-loader: Cannot start a process");
  int status = child < 0 ? W_EXITCODE(CANNOT_RUN, 0) : await(child, &signals);
  bool faulted = report_faults();
  nftw(words[1], remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
  if (WIFSIGNALED(status)) die_of(WTERMSIG(status));
  return WEXITSTATUS(status) == 0 && faulted ? FAULT : WEXITSTATUS(status);
}
