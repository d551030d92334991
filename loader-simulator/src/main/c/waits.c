/* Makes native code's waits fail for a kernel that the emulator ended. Telling HSA would end the
 * process, or leave the device unusable. */
#include <stdlib.h>
#include <string.h>

#include "simulator.h"

typedef uint64_t word;

enum { HIP_ERROR_LAUNCH_FAILURE = 719, HIP_ERROR_NOT_SUPPORTED = 801 };

int hipGetDevice(int *device);
int hipGetStreamDeviceId(word stream);
int hipDeviceGetPCIBusId(char *text, int capacity, int device);

/* The location of a stream's device, or of the current one. */
static uint32_t location_of(word stream) {
  int device = stream && NEXT(hipGetStreamDeviceId) ? NEXT(hipGetStreamDeviceId)(stream) : -1;
  char address[32] = ""; /* 0000:43:00.0 */
  if (device < 0 && NEXT(hipGetDevice)(&device)) return 0;
  if (NEXT(hipDeviceGetPCIBusId)(address, sizeof address, device)) return 0;
  char *rest = address + strcspn(address, ":") + 1;
  uint32_t bus = strtoul(rest, &rest, 16);
  uint32_t slot = strtoul(rest + 1, &rest, 16);
  return bus << 8 | slot << 3 | strtoul(rest + 1, NULL, 16);
}

static _Thread_local bool is_plain;

static int checked(int status, word stream) {
  bool failed = !status && !is_plain && faults_are_pending() && faults_take(location_of(stream));
  return failed ? HIP_ERROR_LAUNCH_FAILURE : status;
}

/* None has more than seven arguments, all words. rocm-loader itself calls the second form, as it
 * reports a fault with its text. That still passes through a tracer which was preloaded. */
#define WAIT(name, stream)                                                                   \
  EXPORT int name(word a, word b, word c, word d, word e, word f, word g) {                  \
    return checked(NEXT(name) ? NEXT(name)(a, b, c, d, e, f, g) : HIP_ERROR_NOT_SUPPORTED,   \
                   stream);                                                                  \
  }                                                                                          \
  EXPORT int rocm_simulator_##name(word a, word b, word c, word d, word e, word f, word g) { \
    is_plain = true;                                                                         \
    int status = name(a, b, c, d, e, f, g);                                                  \
    is_plain = false;                                                                        \
    return status;                                                                           \
  }

WAIT(hipDeviceSynchronize, 0)
WAIT(hipStreamSynchronize, a)
WAIT(hipStreamSynchronize_spt, a)
WAIT(hipStreamQuery, a)
WAIT(hipEventSynchronize, 0)
WAIT(hipEventQuery, 0)
WAIT(hipMemcpy, 0)
WAIT(hipMemcpy_spt, 0)
WAIT(hipMemcpyDtoH, 0)
WAIT(hipMemcpy2D, 0)
WAIT(hipMemcpyFromSymbol, 0)
WAIT(hipMemcpyWithStream, e)
