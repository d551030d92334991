/* The parts of the amdkfd ioctl interface that the simulator answers. A test compares them with
 * linux/kfd_ioctl.h. Argument structs grow between releases, so only their stable start is here. */
#pragma once

#include <stdint.h>

enum { KFD_IOCTL_TYPE = 'K' };

enum kfd_command {
  KFD_GET_VERSION = 0x01,
  KFD_CREATE_QUEUE = 0x02,
  KFD_DESTROY_QUEUE = 0x03,
  KFD_SET_MEMORY_POLICY = 0x04,
  KFD_GET_CLOCK_COUNTERS = 0x05,
  KFD_UPDATE_QUEUE = 0x07,
  KFD_CREATE_EVENT = 0x08,
  KFD_DESTROY_EVENT = 0x09,
  KFD_SET_EVENT = 0x0a,
  KFD_RESET_EVENT = 0x0b,
  KFD_WAIT_EVENTS = 0x0c,
  KFD_SET_SCRATCH_BACKING_VA = 0x11,
  KFD_GET_TILE_CONFIG = 0x12,
  KFD_SET_TRAP_HANDLER = 0x13,
  KFD_GET_PROCESS_APERTURES_NEW = 0x14,
  KFD_ACQUIRE_VM = 0x15,
  KFD_ALLOC_MEMORY_OF_GPU = 0x16,
  KFD_FREE_MEMORY_OF_GPU = 0x17,
  KFD_MAP_MEMORY_TO_GPU = 0x18,
  KFD_UNMAP_MEMORY_FROM_GPU = 0x19,
  KFD_SET_CU_MASK = 0x1a,
  KFD_ALLOC_QUEUE_GWS = 0x1e,
  KFD_SVM = 0x20,
  KFD_SET_XNACK_MODE = 0x21,
  KFD_AVAILABLE_MEMORY = 0x23,
  KFD_EXPORT_DMABUF = 0x24,
  KFD_RUNTIME_ENABLE = 0x25,
};

enum { KFD_QUEUE_AQL = 2 };
enum { KFD_EVENT_SIGNAL = 0 };
enum { KFD_SVM_SET = 0, KFD_SVM_CLEAR_FLAGS = 6, KFD_SVM_COHERENT = 2 };
enum { KFD_MEMORY_VRAM = 1, KFD_MEMORY_USERPTR = 4, KFD_MEMORY_COHERENT = 1 << 26 };
enum { KFD_EVENT_LIMIT = 4096, KFD_WAIT_COMPLETE = 0, KFD_WAIT_TIMEOUT = 1 };

struct kfd_version {
  uint32_t major_version, minor_version;
};

struct kfd_create_queue {
  uint64_t ring_base_address, write_pointer_address, read_pointer_address, doorbell_offset;
  uint32_t ring_size, gpu_id, queue_type, queue_percentage, queue_priority, queue_id;
};

struct kfd_clock_counters {
  uint64_t gpu_clock_counter, cpu_clock_counter, system_clock_counter, system_clock_freq;
};

struct kfd_available_memory {
  uint64_t available;
  uint32_t gpu_id;
};

struct kfd_aperture {
  uint64_t lds_base, lds_limit, scratch_base, scratch_limit, gpuvm_base, gpuvm_limit;
  uint32_t gpu_id, pad;
};

struct kfd_apertures {
  uint64_t kfd_process_device_apertures_ptr;
  uint32_t num_of_nodes;
};

struct kfd_create_event {
  uint64_t event_page_offset;
  uint32_t event_trigger_data, event_type, auto_reset, node_id, event_id, event_slot_index;
};

struct kfd_awaited_event {
  uint64_t exception_data[5];
  uint32_t event_id, pad;
};

struct kfd_wait_events {
  uint64_t events_ptr;
  uint32_t num_events, wait_for_all, timeout, wait_result;
};

struct kfd_allocate {
  uint64_t va_addr, size, handle, mmap_offset;
  uint32_t gpu_id, flags;
};

struct kfd_attribute {
  uint32_t type, value;
};

struct kfd_svm {
  uint64_t start_addr, size;
  uint32_t op, nattr;
  struct kfd_attribute attrs[];
};

struct kfd_export {
  uint64_t handle;
  uint32_t flags, dmabuf_fd;
};

struct kfd_map {
  uint64_t handle, device_ids_array_ptr;
  uint32_t n_devices, n_success;
};
