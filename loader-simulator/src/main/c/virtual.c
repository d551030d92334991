/* HSA's virtual memory, on which HIP 7's pools rest. It exports an allocation as a descriptor, has
 * libdrm import that, and maps it into a range that it has reserved without telling the driver. */
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "simulator.h"

/* What libdrm calls a buffer object. A descriptor's file holds the same. */
struct object {
  uint64_t file_offset;
};

struct import_result {
  struct object *object;
  uint64_t size;
};

/* From amdgpu_drm.h and hsa_ext_amd.h. */
enum { GEM_MMAP = 1, VA_OP_MAP = 1, ADDRESS_NO_REGISTER = 1 };

/* An object's number is its place in the file, in the steps in which that is given out. */
enum { STEP_SHIFT = 16 };

int virtual_export(struct kfd_export *request) {
  struct object object = {memory_file_offset(request->handle)};
  if (!object.file_offset) return EINVAL;
  int fd = memfd_create("rocm-simulator-dmabuf", MFD_CLOEXEC);
  if (fd < 0) return errno;
  if (write(fd, &object, sizeof object) != sizeof object) {
    close(fd);
    return ENOMEM;
  }
  request->dmabuf_fd = fd;
  return 0;
}

EXPORT int amdgpu_bo_import(struct gpu *gpu, int type, uint32_t fd, struct import_result *result) {
  (void)gpu, (void)type;
  struct object *object = malloc(sizeof *object);
  if (!object || pread((int)fd, object, sizeof *object, 0) != sizeof *object) {
    free(object);
    return -EINVAL;
  }
  *result = (struct import_result){.object = object};
  return 0;
}

EXPORT int amdgpu_bo_free(struct object *object) {
  free(object);
  return 0;
}

EXPORT int amdgpu_bo_export(const struct object *object, int type, uint32_t *number) {
  (void)type;
  *number = object->file_offset >> STEP_SHIFT;
  return (uint64_t)*number << STEP_SHIFT == object->file_offset ? 0 : -ENOMEM;
}

EXPORT int amdgpu_bo_va_op(const struct object *object, uint64_t offset, uint64_t size,
                           uint64_t address, uint64_t flags, uint32_t operation) {
  (void)flags;
  return -memory_remap(address, size, operation == VA_OP_MAP ? object->file_offset + offset : 0);
}

/* The request has an object's number, and gets the offset at which the host may map it. */
EXPORT int drmCommandWriteRead(int fd, unsigned long command, uint64_t *request,
                               unsigned long size) {
  if (!memory_is_file(fd)) {
    return NEXT(drmCommandWriteRead) ? NEXT(drmCommandWriteRead)(fd, command, request, size)
                                     : -ENOSYS;
  }
  if (command != GEM_MMAP) return -EINVAL;
  *request = (*request & UINT32_MAX) << STEP_SHIFT;
  return 0;
}

static int noted(int status, void *const *start, size_t size, uint64_t flags) {
  if (!status && !(flags & ADDRESS_NO_REGISTER)) memory_reserve((uintptr_t)*start, size);
  return status;
}

EXPORT int hsa_amd_vmem_address_reserve(void **start, size_t size, uint64_t wanted,
                                        uint64_t flags) {
  return noted(NEXT(hsa_amd_vmem_address_reserve)(start, size, wanted, flags), start, size, flags);
}

EXPORT int hsa_amd_vmem_address_reserve_align(void **start, size_t size, uint64_t wanted,
                                              uint64_t alignment, uint64_t flags) {
  int status = NEXT(hsa_amd_vmem_address_reserve_align)(start, size, wanted, alignment, flags);
  return noted(status, start, size, flags);
}

/* Ours goes first, as another thread may be given the addresses at once. */
EXPORT int hsa_amd_vmem_address_free(void *start, size_t size) {
  memory_unreserve((uintptr_t)start, size);
  return NEXT(hsa_amd_vmem_address_free)(start, size);
}
