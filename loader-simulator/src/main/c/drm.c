/* The libdrm calls through which the runtime names a GPU. A device handle is our struct gpu. */
#include <errno.h>
#include <unistd.h>

#include "simulator.h"

/* libdrm's struct amdgpu_gpu_info, as far as the last field that the runtime reads. */
struct gpu_info {
  uint32_t asic_id, chip_rev, chip_external_rev, family_id;
  uint64_t ids_flags, max_engine_clk, max_memory_clk;
  uint32_t num_shader_engines, num_shader_arrays_per_engine;
  uint32_t avail_quad_shader_pipes, max_quad_shader_pipes, cache_entries_per_quad_pipe;
  uint32_t num_hw_gfx_contexts, rb_pipes, enabled_rb_pipes_mask;
  uint32_t gpu_counter_freq;
};

enum { IDS_FLAG_FUSION = 1, COUNTER_KHZ = 100000 };

EXPORT int drmOpenRender(int minor) { return files_open_render_node(minor); }

EXPORT int drmClose(int fd) { return close(fd); }

EXPORT int amdgpu_device_initialize(int fd, uint32_t *major, uint32_t *minor, struct gpu **gpu) {
  *gpu = files_gpu_of(fd);
  *major = 3;
  *minor = 49;
  return *gpu ? 0 : -EBADF;
}

EXPORT int amdgpu_device_deinitialize(struct gpu *gpu) {
  (void)gpu;
  return 0;
}

EXPORT int amdgpu_device_get_fd(struct gpu *gpu) {
  /* The caller does not own it, though some close it. */
  if (!memory_is_file(gpu->drm_fd) || files_gpu_of(gpu->drm_fd) != gpu) {
    gpu->drm_fd = files_open_render_node((int)gpu->render_minor);
  }
  return gpu->drm_fd;
}

EXPORT const char *amdgpu_get_marketing_name(struct gpu *gpu) { return gpu->name; }

EXPORT int amdgpu_query_gpu_info(struct gpu *gpu, struct gpu_info *info) {
  /* Field by field: assigning the struct would also write its tail padding, which is the next
   * field of the caller's. */
  info->family_id = gpu->family;
  info->ids_flags = gpu->integrated ? IDS_FLAG_FUSION : 0;
  info->asic_id = info->chip_rev = info->chip_external_rev = 0;
  info->gpu_counter_freq = COUNTER_KHZ;
  return 0;
}
