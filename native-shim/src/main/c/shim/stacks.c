// Keeps the JVM's stack guards. Many builds of HIP ask, by accident, for an executable stack. ld.so
// then makes every thread's whole stack accessible, the guard pages too, and the next
// StackOverflowError is a crash instead.
//
// ld.so does that only once. So it is led to do it for an empty library, on a throwaway thread
// whose mprotect calls have no effect. Later threads are guarded after their stacks are made.
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "private.h"
#include "shim.h"

// From linux/filter.h and linux/seccomp.h, which musl's toolchains lack.
struct instruction {
  uint16_t code;
  uint8_t if_true, if_false;
  uint32_t operand;
};
enum { LOAD = 0x20, AND = 0x54, IF_EQUAL = 0x15, RETURN = 0x06 };
enum { CALL_NUMBER = 0, THIRD_ARGUMENT = 32 };
enum { FILTER_MODE = 2, PRETEND_SUCCESS = 0x50000, ALLOW = 0x7fff0000 };
enum { ALL_ACCESS = PROT_READ | PROT_WRITE | PROT_EXEC };

// Both settings are the calling thread's alone, and end with it.
static bool ignore_mprotect(void) {
  struct instruction filter[] = {{LOAD, 0, 0, CALL_NUMBER},    {IF_EQUAL, 0, 4, SYS_mprotect},
                                 {LOAD, 0, 0, THIRD_ARGUMENT}, {AND, 0, 0, ALL_ACCESS},
                                 {IF_EQUAL, 0, 1, ALL_ACCESS}, {RETURN, 0, 0, PRETEND_SUCCESS},
                                 {RETURN, 0, 0, ALLOW}};
  struct {
    uint16_t length;
    struct instruction *filter;
  } program = {sizeof filter / sizeof *filter, filter};
  return prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 &&
         prctl(PR_SET_SECCOMP, (long)FILTER_MODE, &program, 0L, 0L) == 0;
}

static void *load_empty_library(void *kept) {
  char image[512];
  size_t size = root_write(image, sizeof image, "", true);
  int file = (int)syscall(SYS_memfd_create, "rocm-loader-stacks", 1 /* MFD_CLOEXEC */);
  if (file < 0) return NULL;
  char path[64];
  // The dots keep the path apart from those of closed descriptors that ld.so still remembers.
  (void)snprintf(path, sizeof path, "/proc/self/././fd/%d", file);
  if (write(file, image, size) == (ssize_t)size && access(path, R_OK) == 0 && ignore_mprotect()) {
    // From glibc 2.41 this fails, and so will the real library, leaving the stacks alone.
    void *empty = dlopen(path, RTLD_NOW);
    if (empty) dlclose(empty);
    *(bool *)kept = true;
  }
  close(file);
  return NULL;
}

int rocm_loader_keep_stack_guards(void) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static bool tried;
  pthread_mutex_lock(&lock);
  bool kept = tried || !rocm_loader_has_namespaces();  // Only glibc changes the stacks.
  tried = true;
  pthread_t thread;
  if (!kept && pthread_create(&thread, NULL, load_empty_library, &kept) == 0) {
    pthread_join(thread, NULL);
  }
  pthread_mutex_unlock(&lock);
  return kept ? 0 : -1;
}
