// A preload that reports faults as the driver and a GPU do. For a page fault of the first GPU, the
// process's memory event comes back from a wait. For a queue's error, that queue's signal is set.
#include <dlfcn.h>
#include <stdarg.h>
#include <stdbool.h>
#include <sys/ioctl.h>

#include "../../../../loader-simulator/src/main/c/aql.h"
#include "../../../../loader-simulator/src/main/c/kfd.h"

enum { MEMORY_EVENT = 8 };
// The words of kfd_hsa_memory_exception_data.
enum { NOT_PRESENT = 0, ADDRESS = 2, GPU_ID = 3 };

struct acquire_vm {
  uint32_t drm_fd, gpu_id;
};

static _Atomic uint64_t fault_address;
static _Atomic uint32_t memory_event, first_gpu;

void fault_at(uint64_t address) { fault_address = address; }

// The rest of kfd_ioctl_create_queue_args, and the header of the area in which waves are saved.
struct create_queue {
  struct kfd_create_queue start;
  uint64_t eop_address, eop_size;
  struct {
    uint32_t state[6];
    int64_t *error_payload;
    uint32_t error_event;
  } * save_area;
};

// Offsets in amd_queue_t, and each way's code for a dispatch of invalid dimensions.
enum { READ_INDEX = 128, INACTIVE_SIGNAL = 192, OLD_CODE = 2, EXCEPTION_CODE = 1 << 15 };
enum { MOST_QUEUES = 1024, HIPS_RING = 256 << 10 };

static struct create_queue queues[MOST_QUEUES];
static _Atomic int queue_count, driver;
static _Atomic bool has_exceptions;

static void raise_error(int64_t *value, int64_t code, uint32_t event) {
  uint32_t request[2] = {event};
  __atomic_store_n(value, code, __ATOMIC_RELEASE);
  ioctl(driver, _IOW(KFD_IOCTL_TYPE, KFD_SET_EVENT, request), request);
}

// Takes an hsa_queue_t, or 0 for all of HIP's, which are larger than HSA's own.
void fail_queue(uint64_t wanted) {
  for (int i = 0; i < queue_count; i++) {
    uint64_t queue = queues[i].start.read_pointer_address - READ_INDEX;
    if (wanted ? wanted != queue : queues[i].start.ring_size < HIPS_RING) continue;
    if (has_exceptions) {
      raise_error(queues[i].save_area->error_payload, EXCEPTION_CODE,
                  queues[i].save_area->error_event);
    } else {
      struct aql_signal *signal = *(struct aql_signal **)(queue + INACTIVE_SIGNAL);
      raise_error(&signal->value, OLD_CODE, signal->event_id);
    }
  }
}

static void add_fault(struct kfd_wait_events *wait) {
  struct kfd_awaited_event *events = (void *)wait->events_ptr;
  for (uint32_t i = 0; i < wait->num_events; i++) {
    if (events[i].event_id != memory_event) continue;
    events[i].exception_data[NOT_PRESENT] = 1;
    events[i].exception_data[ADDRESS] = fault_address;
    events[i].exception_data[GPU_ID] = first_gpu;
    wait->wait_result = KFD_WAIT_COMPLETE;
    fault_address = 0;
  }
}

int ioctl(int fd, unsigned long code, ...) {
  va_list rest;
  va_start(rest, code);
  void *request = va_arg(rest, void *);
  va_end(rest);
  int result = ((__typeof__(&ioctl))dlsym(RTLD_NEXT, "ioctl"))(fd, code, request);
  if (_IOC_TYPE(code) != KFD_IOCTL_TYPE) return result;
  if (_IOC_NR(code) == KFD_ACQUIRE_VM && !first_gpu) {
    first_gpu = ((struct acquire_vm *)request)->gpu_id;
    driver = fd;
  } else if (_IOC_NR(code) == KFD_RUNTIME_ENABLE) {
    has_exceptions = true;
  } else if (_IOC_NR(code) == KFD_CREATE_QUEUE && !result && queue_count < MOST_QUEUES) {
    queues[queue_count++] = *(struct create_queue *)request;
  } else if (_IOC_NR(code) == KFD_CREATE_EVENT) {
    const struct kfd_create_event *event = request;
    if (event->event_type == MEMORY_EVENT) memory_event = event->event_id;
  } else if (_IOC_NR(code) == KFD_WAIT_EVENTS && fault_address) {
    add_fault(request);
  }
  return result;
}
