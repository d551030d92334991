// Calls on Java's behalf. Nearly every function takes only integers and pointers, which all
// supported ABIs pass in 64-bit slots that the caller owns. So two shapes of downcall serve them
// all, and a JVM has two to link instead of dozens. any_call.c has the rest.
#include "shim.h"

typedef word (*wide)(word, word, word, word, word, word, word, word, word, word, word);

// hipStreamCaptureModeRelaxed and CU_STREAM_CAPTURE_MODE_RELAXED.
enum { RELAXED = 2 };

// HIP keeps a thread's last error until it is read, and rocRAND takes it for one of its own.
static word forgetting(const struct rocm_loader_device *device, word status) {
  if ((int)status && device && (device->flags & ROCM_LOADER_FORGETS_ERRORS)) device->forget_error();
  return status;
}

// The current device belongs to the OS thread, and a virtual thread may move between two downcalls,
// so choosing the device is part of the call. The old one is put back for the thread's other users.
word rocm_loader_call_on(const struct rocm_loader_device *device, void *function, word a, word b,
                         word c, word d, word e, word f, word g, word h, word i, word j, word k) {
  word before = 0;
  int restore = 0;
  if (device && device->get && (device->get(&before) != 0 || before != device->wanted)) {
    int status = device->set(device->wanted);
    if (status) return forgetting(device, (word)status);
    restore = before != 0 || !(device->flags & ROCM_LOADER_ZERO_IS_UNSET);
  }
  // While any thread captures a stream in the usual mode, a query or an allocation on another fails
  // and spoils that capture. The mode that allows them belongs to the OS thread too.
  int mode = RELAXED;
  int relaxed = device && (device->flags & ROCM_LOADER_RELAXES_CAPTURE) &&
                device->exchange_capture_mode(&mode) == 0;
  word result = ((wide)function)(a, b, c, d, e, f, g, h, i, j, k);
  if (relaxed) device->exchange_capture_mode(&mode);
  if (restore) device->set(before);
  return forgetting(device, result);
}

int rocm_loader_collect(word handle, word *list) {
  if (list[1] < list[0]) list[2 + list[1]] = handle;
  list[1]++;
  return 0;
}
