// A kernel's fault must not end the process.
#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/resource.h>

// ROCm 7 aborts over a fault, in place of returning an error, if a core dump would be written. The
// limit itself stays as it is, and so do the JVM's dumps.
int getrlimit(__rlimit_resource_t resource, struct rlimit *limit) {
  int result = prlimit(0, resource, NULL, limit);
  if (result == 0 && resource == RLIMIT_CORE) limit->rlim_cur = 0;
  return result;
}

// The same function and struct on a 64-bit machine.
int getrlimit64(__rlimit_resource_t resource, struct rlimit64 *limit) {
  return getrlimit(resource, (struct rlimit *)limit);
}

// Before ROCm 7, HIP's callback aborts over any error of a queue, such as a failed assert.
typedef void (*error_callback)(int status, void *queue, void *data);
enum { HSA_ERROR = 0x1000 };

static _Atomic error_callback hips_callback;
static _Atomic bool diverting;
static _Atomic int first_error;

// From now on, the first such error goes to the returned word and not to HIP.
_Atomic int *rocm_loader_divert_queue_errors(void) {
  diverting = true;
  return &first_error;
}

static void on_error(int status, void *queue, void *data) {
  if (!diverting) {
    hips_callback(status, queue, data);
  } else if (status >= HSA_ERROR && !first_error) {
    first_error = status;
  }
}

static bool is_hips(error_callback callback) {
  Dl_info owner;
  return dladdr((void *)callback, &owner) && strstr(owner.dli_fname, "libamdhip64");
}

int hsa_queue_create(uint64_t agent, uint32_t size, uint32_t type, error_callback callback,
                     void *data, uint32_t scratch, uint32_t lds, void **queue) {
  __typeof__(hsa_queue_create) *next = dlsym(RTLD_NEXT, "hsa_queue_create");
  if (!next) return HSA_ERROR;
  if (is_hips(callback)) {
    hips_callback = callback;
    callback = on_error;
  }
  return next(agent, size, type, callback, data, scratch, lds, queue);
}
