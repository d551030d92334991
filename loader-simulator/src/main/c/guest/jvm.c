/* Starts the emulator in a JVM of its own, or in the program's if that is a JVM. */
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "guest.h"

/* From the JNI specification, so that the build needs no JDK headers. */
enum { JNI_VERSION = 0xa0000, DETACH = 5, ATTACH_AS_DAEMON = 7 };
enum { DEFINE_CLASS = 5, DESCRIBE = 16, STATIC_METHOD = 113, CALL_STATIC_VOID = 143, FAILED = 228 };
typedef void ***interface;

struct option {
  const char *text;
  void *extra;
};

struct arguments {
  int32_t version, count;
  struct option *options;
  unsigned char ignores_unknown;
};

#define CALL(object, index, Result, ...) ((Result(*)())(*(object))[index])(object, ##__VA_ARGS__)

/* As env(1) ends when it cannot do its own part. */
enum { CANNOT_RUN = 125, STACK_BYTES = 8 << 20, LARGEST_CLASS = 1 << 16 };

/* A kernel waits for the emulator, so the program could only hang. */
static _Noreturn void fail(const char *what, const char *why) {
  (void)fprintf(stderr, "rocm-loader: Cannot start the emulator: %s%s\n", what, why ? why : "");
  _exit(CANNOT_RUN);
}

static const char *variable(const char *name) {
  const char *value = getenv(name);
  if (!value) fail("the program has removed the variable ", name);
  return value;
}

static interface programs_jvm(interface *env) {
  void *library = dlopen("libjvm.so", RTLD_LAZY | RTLD_NOLOAD);
  int (*list)(interface *, int32_t, int32_t *) =
      library ? dlsym(library, "JNI_GetCreatedJavaVMs") : NULL;
  interface jvm = NULL;
  int32_t count = 0;
  if (!list || list(&jvm, 1, &count) || !count) return NULL;
  if (CALL(jvm, ATTACH_AS_DAEMON, int, env, NULL)) fail("the program's JVM takes no thread.", NULL);
  return jvm;
}

static interface new_jvm(interface *env) {
  void *library = dlopen(variable("ROCM_GUEST_JVM"), RTLD_NOW);
  if (!library) fail("", dlerror());
  int (*create)(interface *, interface *, struct arguments *) = dlsym(library, "JNI_CreateJavaVM");
  if (!create || !signals_share_with(library)) fail("this JVM is not HotSpot.", NULL);
  /* Nothing may be printed, or left in /tmp. The program keeps its limits. */
  struct option options[] = {{.text = "-Xrs"},
                             {.text = "-XX:+UseSerialGC"},
                             {.text = "-XX:-UsePerfData"},
                             {.text = "-XX:-MaxFDLimit"},
                             {.text = "--enable-native-access=ALL-UNNAMED"}};
  struct arguments arguments = {JNI_VERSION, sizeof options / sizeof *options, options, 0};
  interface jvm = NULL;
  signals_set_starting(true);
  int error = create(&jvm, env, &arguments);
  signals_set_starting(false);
  if (error) fail("its JVM did not start.", NULL);
  return jvm;
}

static void call_java(interface env) {
  static char bytes[LARGEST_CLASS];
  FILE *file = fopen(variable("ROCM_GUEST_CLASS"), "re");
  if (!file) fail("the command that started this program has ended.", NULL);
  int32_t size = (int32_t)fread(bytes, 1, sizeof bytes, file);
  (void)fclose(file);
  void *type = CALL(env, DEFINE_CLASS, void *, NULL, NULL, bytes, size);
  void *method = type ? CALL(env, STATIC_METHOD, void *, type, "start", "()V") : NULL;
  if (method) CALL(env, CALL_STATIC_VOID, void, type, method, NULL);
  if (CALL(env, FAILED, unsigned char)) {
    CALL(env, DESCRIBE, void);
    fail("see above.", NULL);
  }
}

static void *start(void *unused) {
  interface env = NULL;
  interface jvm = programs_jvm(&env);
  if (!jvm) jvm = new_jvm(&env);
  call_java(env);
  CALL(jvm, DETACH, int);
  return unused;
}

/* The JVM's threads inherit this one's mask, and so never take a signal that is the program's. */
static void start_thread(void) {
  pthread_attr_t attributes;
  pthread_t thread;
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  if (pthread_create(&thread, &attributes, start, NULL)) fail("there is no thread for it.", NULL);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  pthread_attr_destroy(&attributes);
}

EXPORT void rocm_guest_start_emulator(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start_thread);
}
