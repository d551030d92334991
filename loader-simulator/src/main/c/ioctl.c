/* The driver's entry point. */
#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <sys/ioctl.h>

#include "simulator.h"

static int report_clocks(struct kfd_clock_counters *request) {
  uint64_t now = clock_now_ns();
  request->gpu_clock_counter = request->cpu_clock_counter = request->system_clock_counter = now;
  request->system_clock_freq = 1000000000;
  return 0;
}

static int report_apertures(struct kfd_apertures *request) {
  struct kfd_aperture *apertures = POINTER(request->kfd_process_device_apertures_ptr);
  unsigned count = machine_gpu_count();
  if (request->num_of_nodes && request->num_of_nodes < count) count = request->num_of_nodes;
  for (unsigned i = 0; request->num_of_nodes && i < count; i++) {
    apertures[i] = (struct kfd_aperture){.gpu_id = machine_gpu(i)->id,
                                         .gpuvm_base = 1 << 24,
                                         .gpuvm_limit = (1ULL << 47) - 1,
                                         .lds_base = 1ULL << 48,
                                         .lds_limit = (1ULL << 48) + UINT32_MAX,
                                         .scratch_base = 2ULL << 48,
                                         .scratch_limit = (2ULL << 48) + UINT32_MAX};
  }
  request->num_of_nodes = count;
  return 0;
}

/* A negative mode asks. As in the kernel, XNACK is per process and needs every GPU's support. */
static int set_xnack(int32_t *mode) {
  static int32_t enabled;
  for (unsigned i = 0; *mode > 0 && i < machine_gpu_count(); i++) {
    if (!machine_gpu(i)->has_xnack) return EPERM;
  }
  if (*mode >= 0) enabled = *mode;
  *mode = enabled;
  return 0;
}

/* A GPU keeps what was once mapped for it. */
static int unmap(struct kfd_map *request) {
  request->n_success = request->n_devices;
  return 0;
}

/* Any attribute makes the range known. Only its grain is kept, as every GPU sees it and it never
 * moves. */
static int share(const struct kfd_svm *request) {
  if (request->op != KFD_SVM_SET) return 0;
  bool coarse = false;
  for (uint32_t i = 0; i < request->nattr; i++) {
    coarse |=
        request->attrs[i].type == KFD_SVM_CLEAR_FLAGS && request->attrs[i].value & KFD_SVM_COHERENT;
  }
  return memory_share(request->start_addr, request->size, coarse);
}

/* With no discrete GPU to hold the page of events, the runtime maps it from the driver's file, and
 * 7.2 aborts if it cannot. This part of the file is past the first GPU's doorbells. */
static int create_event(struct kfd_create_event *request) {
  int error = events_create(request);
  if (!error) request->event_page_offset = 1ULL << 31;
  return error;
}

static int serve(enum kfd_command command, void *request) {
  switch (command) {
    case KFD_GET_VERSION:
      *(struct kfd_version *)request = (struct kfd_version){1, 18};
      return 0;
    case KFD_GET_CLOCK_COUNTERS:
      return report_clocks(request);
    case KFD_GET_PROCESS_APERTURES_NEW:
      return report_apertures(request);
    case KFD_SET_XNACK_MODE:
      return set_xnack(request);
    case KFD_AVAILABLE_MEMORY:
      return memory_available(request);
    case KFD_ALLOC_MEMORY_OF_GPU:
      return memory_allocate(request);
    case KFD_EXPORT_DMABUF:
      return virtual_export(request);
    case KFD_SVM:
      return share(request);
    case KFD_FREE_MEMORY_OF_GPU:
      return memory_free(*(uint64_t *)request);
    case KFD_MAP_MEMORY_TO_GPU:
      return memory_map(request);
    case KFD_UNMAP_MEMORY_FROM_GPU:
      return unmap(request);
    case KFD_CREATE_QUEUE:
      return queues_create(request);
    case KFD_DESTROY_QUEUE:
      return queues_destroy(*(uint32_t *)request);
    case KFD_CREATE_EVENT:
      return create_event(request);
    case KFD_DESTROY_EVENT:
      return events_destroy(*(uint32_t *)request);
    case KFD_SET_EVENT:
      return events_set(*(uint32_t *)request);
    case KFD_RESET_EVENT:
      return events_reset(*(uint32_t *)request);
    case KFD_WAIT_EVENTS:
      return events_wait(request);
    case KFD_ACQUIRE_VM:
    case KFD_RUNTIME_ENABLE:
    case KFD_SET_MEMORY_POLICY:
    case KFD_SET_SCRATCH_BACKING_VA:
    case KFD_SET_TRAP_HANDLER:
    case KFD_UPDATE_QUEUE:
    case KFD_SET_CU_MASK:
    case KFD_ALLOC_QUEUE_GWS:
    case KFD_GET_TILE_CONFIG:
      return 0; /* these set up hardware that is not here */
  }
  return EINVAL;
}

EXPORT int ioctl(int fd, unsigned long code, ...) {
  va_list rest;
  va_start(rest, code);
  void *request = va_arg(rest, void *);  // NOLINT(clang-analyzer-valist.Uninitialized)
  va_end(rest);
  if (_IOC_TYPE(code) != KFD_IOCTL_TYPE || !memory_is_file(fd)) {
    return NEXT(ioctl)(fd, code, request);
  }
  /* By number alone: the rest of the code holds a struct's size, which differs between releases. */
  int error = serve(_IOC_NR(code), request);
  if (!error) return 0;
  errno = error;
  return -1;
}
