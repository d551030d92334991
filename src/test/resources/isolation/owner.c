// Native code that owns HIP, in a namespace of its own making, and shares it as rocMLIR does.
#include <dlfcn.h>
#include <stdlib.h>

void *mlirRocmSystemDetectGetHipHandle(void) {
  static void *hip;
  if (!hip) hip = dlmopen(LM_ID_NEWLM, getenv("OWNED_HIP"), RTLD_NOW);
  return hip;
}
