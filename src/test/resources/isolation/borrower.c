// Native code that asks whoever owns HIP for it, as rocMLIR does.
#include <dlfcn.h>
#include <stddef.h>

void *borrow(void) {
  void *(*get)(void) = dlsym(RTLD_DEFAULT, "mlirRocmSystemDetectGetHipHandle");
  return get ? get() : NULL;
}
