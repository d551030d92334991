// Runs in the namespace. Each function does one thing that a second libc makes dangerous.
#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <threads.h>
#include <unistd.h>

typedef long (*callback)(long);

// Weak, so that this file also loads on musl.
__attribute__((weak)) int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object,
                                                   void *library);

static atomic_long counter;

long count(void) { return ++counter; }
long counted(void) { return counter; }

long is_letter(long character) { return isalpha((int)character) != 0; }

// What the namespace's own dlsym gives: no guard, and no interposer.
void *unguarded(const char *library, const char *name) {
  void *volatile address = dlsym(dlopen(library, RTLD_NOW), name);
  return address;
}

static void *call_back(void *function) {
  return (void *)(is_letter('a') * ((callback)function)('a'));
}
static int call_back_c11(void *function) { return call_back(function) != NULL; }

long call_on_posix_thread(void *function) {
  pthread_t thread;
  void *result = NULL;
  if (pthread_create(&thread, NULL, call_back, function) == 0) pthread_join(thread, &result);
  return result != NULL;
}

long call_on_c11_thread(void *function) {
  thrd_t thread;
  int result = 0;
  if (thrd_create(&thread, call_back_c11, function) == thrd_success)
    (void)thrd_join(thread, &result);
  return result;
}

long new_posix_key(void) {
  pthread_key_t key;
  return pthread_key_create(&key, NULL) ? -1 : (long)key;
}

long new_c11_key(void) {
  tss_t key;
  return tss_create(&key, NULL) == thrd_success ? (long)key : -1;
}

// Fills this thread's cache of freed blocks: about 230 kB.
void fill_malloc_cache(void) {
  for (size_t size = 16; size <= 1024; size += 16) {
    void *volatile blocks[7];
    for (int i = 0; i < 7; i++) blocks[i] = memset(malloc(size), 1, size);
    for (int i = 0; i < 7; i++) free(blocks[i]);
  }
}

static void destroy(void *unused) {
  (void)unused;
  count();
}

// What a C++ compiler emits for a thread_local with a destructor.
void use_thread_local(void) { __cxa_thread_atexit_impl(destroy, NULL, &counter); }

static void take_for_a_crash(int number) {
  (void)number;
  _exit(70);
}

long install_with_sigaction(void) {
  return sigaction(SIGSEGV, &(struct sigaction){.sa_handler = take_for_a_crash}, NULL);
}

long install_with_signal(void) { return signal(SIGSEGV, take_for_a_crash) == SIG_ERR; }

long installs_a_signal_stack(void) {
  static char memory[1 << 16];
  stack_t stack = {.ss_sp = memory, .ss_size = sizeof memory};
  return sigaltstack(&stack, NULL) || sigaltstack(NULL, &stack) || stack.ss_sp == memory;
}

static atomic_bool destroyed;

static void slow_static_destructor(void) {
  destroyed = 1;
  sleep(10);
}

void work_for_ever(void) {
  if (atexit(slow_static_destructor)) return;
  for (count(); !destroyed;) usleep(1000);
  _exit(71);
}

long variable_is(const char *name, const char *value) {
  const char *found = getenv(name);
  return found && strcmp(found, value) == 0;
}

#ifdef __GLIBC__
long opens_globally_in_own_namespace(const char *name) {
  void *library = dlopen(name, RTLD_NOW | RTLD_GLOBAL);
  Lmid_t space;
  return library && dlinfo(library, RTLD_DI_LMID, &space) == 0 && space != LM_ID_BASE;
}
#endif

long write_without_flushing(const char *path) {
  static FILE *file;
  file = fopen(path, "w");
  return file && fputs("buffered", file) >= 0;
}

static atomic_bool putting, put;

static void *flush(void *stream) { return fflush(stream) ? NULL : stream; }

static void *put_one(void *stream) {
  putting = 1;
  put = putc('b', stream) != EOF;
  return NULL;
}

// A flush into a full pipe holds the stream's lock, so no putc may finish meanwhile.
long putc_overtakes_a_flush(void) {
  static char filling[4096];
  int ends[2];
  if (pipe(ends) || fcntl(ends[1], F_SETPIPE_SZ, sizeof filling) != sizeof filling) return -1;
  FILE *stream = fdopen(ends[1], "w");
  if (write(ends[1], filling, sizeof filling) < 0 || putc('a', stream) == EOF) return -1;
  pthread_t flusher;
  pthread_t putter;
  if (pthread_create(&flusher, NULL, flush, stream)) return -1;
  for (; ftrylockfile(stream) == 0; usleep(1000)) funlockfile(stream);
  if (pthread_create(&putter, NULL, put_one, stream)) return -1;
  while (!putting) usleep(1000);
  for (int i = 0; i < 300 && !put; i++) usleep(1000);
  long overtaken = put;
  if (read(ends[0], filling, sizeof filling) < 0) return -1;
  pthread_join(flusher, NULL);
  pthread_join(putter, NULL);
  return overtaken;
}

// Returns the errno that it found.
long swap_errno(long value) {
  int before = errno;
  errno = (int)value;
  return before;
}

long count_forks(void) { return pthread_atfork((void (*)(void))count, NULL, NULL); }

// The status of a child that allocates.
long fork_with(pid_t (*function)(void)) {
  pid_t child = function();
  if (child == 0) {
    fill_malloc_cache();
    _exit(7);
  }
  int status;
  return waitpid(child, &status, 0) == child ? WEXITSTATUS(status) : -1;
}

long fork_and_wait(void) { return fork_with(fork); }
