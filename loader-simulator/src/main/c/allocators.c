/* Stands in front of HIP's allocations. HSA's would not do: HIP takes its own from there too, and
 * writes some of those with the processor. */
#include "simulator.h"

static int noted(int status, void **start) {
  if (!status && *start) bounds_note_new((uintptr_t)*start);
  return status;
}

EXPORT int hipMalloc(void **start, size_t size) {
  return noted(NEXT(hipMalloc)(start, size), start);
}

EXPORT int hipMallocPitch(void **start, size_t *pitch, size_t width, size_t height) {
  return noted(NEXT(hipMallocPitch)(start, pitch, width, height), start);
}
