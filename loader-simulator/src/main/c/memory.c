/* Device memory is one sparse file, of which each allocation gets a part that is never reused. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "simulator.h"

struct block {
  uint64_t address, size;
  char *view;           /* usable even where the runtime maps the address without access */
  uint64_t file_offset; /* 0 for pinned host memory, which is not in the file */
  struct gpu *vram_of;
  uint8_t *shadow;       /* a bit for each byte, once it is needed */
  bool mapped[MAX_GPUS]; /* by each GPU's index */
  bool coarse;
  bool reserved;  /* its view is a mapping of ours, into which other blocks are mapped */
  bool shared;    /* by memory_share, which nothing undoes: the next use of its addresses ends it */
  unsigned holds; /* by emulated kernels, which use the view without the lock */
};

static const uint64_t FILE_SIZE = 1ULL << 60;
static const uint64_t ALIGNMENT = 1 << 16;
/* Blocks that have no address are kept from here on, where nothing can point. */
static const uint64_t WITHOUT_ADDRESS = 1ULL << 62;
enum { DOORBELL_SHIFT = 32 };

static int file = -1;
static struct stat file_identity;
static pthread_once_t once = PTHREAD_ONCE_INIT;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t released = PTHREAD_COND_INITIALIZER;
static void *blocks;                                                /* a search tree, by address */
static uint64_t next_offset = (uint64_t)MAX_GPUS << DOORBELL_SHIFT; /* doorbells come first */

static void create_file(void) {
  int fd = memfd_create("rocm-simulator", MFD_CLOEXEC);
  if (fd < 0) return;
  if (ftruncate(fd, (off_t)FILE_SIZE) == 0 && fstat(fd, &file_identity) == 0) {
    __atomic_store_n(&file, fd, __ATOMIC_RELEASE);
  } else {
    close(fd);
  }
}

int memory_open(void) {
  pthread_once(&once, create_file);
  return fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

bool memory_is_file(int fd) {
  struct stat status;
  return __atomic_load_n(&file, __ATOMIC_ACQUIRE) >= 0 && fstat(fd, &status) == 0 &&
         status.st_dev == file_identity.st_dev && status.st_ino == file_identity.st_ino;
}

uint64_t memory_doorbell_offset(const struct gpu *gpu) {
  return (uint64_t)gpu->index << DOORBELL_SHIFT;
}

void memory_lock(void) { pthread_mutex_lock(&lock); }

void memory_unlock(void) { pthread_mutex_unlock(&lock); }

/* Ranges that overlap are equal, so a search for one byte finds the block that holds it. */
static int compare(const void *left, const void *right) {
  const struct block *a = left;
  const struct block *b = right;
  if (a->address < b->address) return b->address - a->address >= a->size ? -1 : 0;
  return a->address - b->address >= b->size ? 1 : 0;
}

static struct block *block_at(uint64_t address) {
  struct block **found = tfind(&(struct block){.address = address, .size = 1}, &blocks, compare);
  return found ? *found : NULL;
}

void *memory_view(uint64_t address, uint64_t size) {
  const struct block *block = block_at(address);
  if (block && size <= block->size - (address - block->address)) {
    return block->view + (address - block->address);
  }
  journal_fault();
  return NULL;
}

struct span memory_around(uint64_t address) {
  const struct block *block = block_at(address);
  if (block) return (struct span){block->view, block->size};
  journal_fault();
  return (struct span){0};
}

static uint64_t shadow_size(const struct block *block) {
  return block->size / 8 + sizeof(uint64_t);
}

static void discard(struct block *block) {
  if (block->shadow) munmap(block->shadow, shadow_size(block));
  if (block->file_offset || block->reserved) munmap(block->view, block->size);
  if (block->file_offset) {
    fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)block->file_offset,
              (off_t)block->size);
  }
  free(block);
}

static int back(struct block *block, struct kfd_allocate *request) {
  if (request->flags & KFD_MEMORY_USERPTR) {
    block->view = POINTER(request->mmap_offset); /* here the field carries the host's address */
    return 0;
  }
  struct gpu *gpu = block->vram_of;
  if (gpu && block->size > gpu->vram_size - gpu->vram_used) return ENOMEM;
  if (block->size > FILE_SIZE - next_offset) return ENOMEM;
  block->view =
      mmap(NULL, block->size, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)next_offset);
  if (block->view == MAP_FAILED) return ENOMEM;
  request->mmap_offset = block->file_offset = next_offset;
  next_offset += (block->size + ALIGNMENT - 1) & ~(ALIGNMENT - 1);
  return 0;
}

/* Takes out the shared blocks that overlap one, and gives the range that covers them all. A shared
 * one inherits their coarse grain. */
static struct range evict_shared(struct block *block) {
  uint64_t start = block->address;
  uint64_t end = start + block->size;
  for (struct block **slot; (slot = tfind(block, &blocks, compare)) && (*slot)->shared;) {
    struct block *old = *slot;
    if (old->holds) {
      pthread_cond_wait(&released, &lock);
      continue;
    }
    if (old->address < start) start = old->address;
    if (old->address + old->size > end) end = old->address + old->size;
    block->coarse |= block->shared && old->coarse;
    tdelete(old, &blocks, compare);
    free(old);
  }
  return (struct range){.start = start, .size = end - start};
}

static int insert(struct block *block) {
  evict_shared(block);
  struct block **slot = tsearch(block, &blocks, compare);
  if (!slot) return ENOMEM;
  if (*slot != block) return EADDRINUSE;
  buffers_forget(block->address, block->size);
  if (block->vram_of) block->vram_of->vram_used += block->size;
  return 0;
}

int memory_allocate(struct kfd_allocate *request) {
  struct gpu *gpu = machine_gpu_by_id(request->gpu_id);
  if (!gpu || !request->size) return EINVAL;
  struct block *block = malloc(sizeof *block);
  if (!block) return ENOMEM;
  *block = (struct block){.address = request->va_addr,
                          .size = request->size,
                          .coarse = !(request->flags & KFD_MEMORY_COHERENT),
                          .vram_of = request->flags & KFD_MEMORY_VRAM ? gpu : NULL};
  memory_lock();
  int error = back(block, request);
  if (!block->address) block->address = WITHOUT_ADDRESS + block->file_offset;
  uint64_t handle = block->address;
  if (!error) error = insert(block);
  memory_unlock();
  if (error) {
    discard(block);
    return error;
  }
  request->handle = handle;
  return 0;
}

int memory_share(uint64_t address, uint64_t size, bool coarse) {
  struct block *block = size ? malloc(sizeof *block) : NULL;
  if (!block) return size ? ENOMEM : EINVAL;
  *block = (struct block){.address = address, .size = size, .coarse = coarse, .shared = true};
  memory_lock();
  struct range all = evict_shared(block);
  *block = (struct block){all.start, all.size, POINTER(all.start), .coarse = block->coarse,
                          .shared = true};
  struct block **slot = tsearch(block, &blocks, compare);
  int error = !slot ? ENOMEM : *slot != block ? EADDRINUSE : 0;
  memory_unlock();
  if (error) free(block);
  return error;
}

static char *map_nothing(void *address, uint64_t size) {
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address ? MAP_FIXED : 0);
  return mmap(address, size, PROT_READ | PROT_WRITE, flags, -1, 0);
}

void memory_reserve(uint64_t address, uint64_t size) {
  struct block *block = malloc(sizeof *block);
  if (!block) return;
  *block = (struct block){address, size, map_nothing(NULL, size), .coarse = true};
  block->reserved = block->view != MAP_FAILED;
  memory_lock();
  bool added = block->reserved && insert(block) == 0;
  struct range all = {.start = address, .size = size};
  if (added) buffers_set_open(all, false, all);
  memory_unlock();
  if (!added) discard(block); /* Mapping there will fail. */
}

uint64_t memory_file_offset(uint64_t handle) {
  memory_lock();
  const struct block *block = block_at(handle);
  uint64_t offset = block ? block->file_offset : 0;
  memory_unlock();
  return offset;
}

int memory_remap(uint64_t address, uint64_t size, uint64_t file_offset) {
  memory_lock();
  const struct block *block = block_at(address);
  char *view = block && block->reserved ? memory_view(address, size) : NULL;
  bool done = view && view == (file_offset ? mmap(view, size, PROT_READ | PROT_WRITE,
                                                  MAP_SHARED | MAP_FIXED, file, (off_t)file_offset)
                                           : map_nothing(view, size));
  if (done) {
    buffers_set_open((struct range){.start = address, .size = size}, file_offset != 0,
                     (struct range){.start = block->address, .size = block->size});
  }
  memory_unlock();
  return done ? 0 : EINVAL;
}

int memory_free(uint64_t handle) {
  memory_lock();
  struct block *block = block_at(handle);
  if (block) {
    tdelete(block, &blocks, compare);
    if (block->vram_of) block->vram_of->vram_used -= block->size;
    for (struct buffer *buffer = buffers_from(block->address);
         buffer && buffer->address < block->address + block->size;
         buffer = buffers_from(buffer->address + buffer->extent)) {
      /* HSA frees what is left when it shuts down, and its gaps were not counted. */
      if (block->vram_of && !buffer->freed)
        block->vram_of->vram_used += buffer->extent - buffer->size;
      buffers_close(buffer);
    }
    while (block->holds) pthread_cond_wait(&released, &lock);
  }
  memory_unlock();
  if (!block) return EINVAL;
  discard(block);
  return 0;
}

void memory_unreserve(uint64_t address, uint64_t size) {
  memory_lock();
  const struct block *block = block_at(address);
  bool idle = block && block->reserved && block->address == address && block->size == size;
  for (const struct buffer *buffer = buffers_from(address);
       idle && buffer && buffer->address < address + size;
       buffer = buffers_from(buffer->address + buffer->extent)) {
    idle = buffer->freed;
  }
  memory_unlock();
  if (idle) memory_free(address);
}

int memory_map(struct kfd_map *request) {
  const uint32_t *ids = POINTER(request->device_ids_array_ptr);
  memory_lock();
  struct block *block = block_at(request->handle);
  for (uint32_t i = 0; block && i < request->n_devices; i++) {
    const struct gpu *gpu = machine_gpu_by_id(ids[i]);
    if (gpu) block->mapped[gpu->index] = true;
  }
  memory_unlock();
  request->n_success = request->n_devices;
  return 0;
}

bool memory_is_in_reach(const struct gpu *gpu, uint64_t address) {
  const struct block *block = block_at(address);
  return block && (!block->vram_of || block->vram_of == gpu || block->mapped[gpu->index]);
}

int memory_available(struct kfd_available_memory *request) {
  const struct gpu *gpu = machine_gpu_by_id(request->gpu_id);
  if (!gpu) return EINVAL;
  memory_lock();
  request->available = gpu->vram_size - gpu->vram_used;
  memory_unlock();
  return 0;
}

bool memory_block_at(uint64_t address, struct range *range) {
  const struct block *block = block_at(address);
  if (block) *range = (struct range){.start = block->address, .size = block->size};
  return block;
}

struct block *memory_hold(uint64_t address) {
  struct block *block = block_at(address);
  block->holds++;
  return block;
}

bool memory_is_fine_grained(const struct block *block) { return !block->coarse; }

bool memory_is_vram(uint64_t address) {
  const struct block *block = block_at(address);
  return block && block->vram_of && !block->vram_of->integrated;
}

uint8_t *memory_shadow(uint64_t address) {
  struct block *block = block_at(address);
  if (block && !block->shadow) {
    void *bits = mmap(NULL, shadow_size(block), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    block->shadow = bits == MAP_FAILED ? NULL : bits;
  }
  return block && block->shadow ? block->shadow + (address - block->address) / 8 : NULL;
}

void memory_excuse(uint64_t address, int64_t bytes) {
  const struct block *block = block_at(address);
  if (block && block->vram_of) block->vram_of->vram_used -= bytes;
}

EXPORT void rocm_simulator_release(struct block *block) {
  memory_lock();
  if (--block->holds == 0) pthread_cond_broadcast(&released);
  memory_unlock();
}
