/* A stand-in for the amdkfd driver, inside the process and under the real ROCm. It retires packets
 * and records dispatches. It runs no GPU code itself, but can hand each kernel to the emulator. It
 * never prints or aborts: where a GPU would fault, it counts.
 *
 * Locks are taken in this
 * order: queues, memory, then any other. Functions that serve an ioctl return an errno value. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "aql.h"
#include "kfd.h"

#define EXPORT __attribute__((visibility("default")))
#define NEXT(function)                                                     \
  __extension__({                                                          \
    static _Atomic(__typeof__(&(function))) known;                         \
    if (!known) known = (__typeof__(&(function)))next_function(#function); \
    (__typeof__(&(function)))known;                                        \
  })
#define POINTER(address) ((void *)(uintptr_t)(address))

struct span {
  char *start;
  uint64_t size;
};

struct range {
  uint64_t start, size;
  bool read_only;
};

/* next.c */
void *next_function(const char *name);

/* clock.c */

uint64_t clock_now_ns(void);
void clock_sleep_ns(uint64_t duration);

/* machine.c: the GPUs, as the Java side described them. */

enum { MAX_GPUS = 128 };

struct gpu {
  unsigned index, id, render_minor, location, family;
  bool integrated, has_xnack;
  uint64_t vram_size;
  uint64_t vram_used; /* under the memory lock */
  int drm_fd;         /* what libdrm would keep */
  char name[64];
};

/* The folder that stands for "/", or NULL if there is no simulated machine. */
const char *machine_root(void);
unsigned machine_gpu_count(void);
struct gpu *machine_gpu(unsigned index);
struct gpu *machine_gpu_by_id(unsigned id);

/* journal.c: what tests read. */

void journal_dispatch(const struct gpu *gpu, uint32_t queue, const struct aql_dispatch *packet,
                      struct span name, struct span arguments);
void journal_fault(void);
/* Dispatches on one GPU, or on all of them for a negative index. */
uint64_t journal_dispatch_count(int gpu);
uint64_t journal_fault_count(void);
/* Gives the size of the kept dispatches. If they fit, the buffer has them, oldest first. */
uint64_t journal_read(char *buffer, uint64_t capacity);
void journal_clear(void);

/* owners.c: where a kernel comes from. */

enum { MAX_SLICES = 32 };

/* As Label.java writes it. A field is 0 if it is not known. */
struct label {
  uint64_t owner;            /* the test */
  uint64_t stream, position; /* as loader-hip counts them */
  struct {
    uint64_t start, size;
  } slices[MAX_SLICES];
};

/* The test that the calling thread works for, or 0. */
uint64_t owners_current(void);

/* faults.c: why emulated kernels ended early. */

void faults_add(const struct gpu *gpu, const struct label *label, const char *text);
/* Whether any GPU, or the one at a location, has a fault that no wait has reported. The second is
 * for native code's waits, and is true once. */
bool faults_are_pending(void);
bool faults_take(uint32_t location);

/* events.c: interrupts. */

int events_create(struct kfd_create_event *request);
int events_destroy(uint32_t id);
int events_set(uint32_t id);
int events_reset(uint32_t id);
int events_wait(struct kfd_wait_events *request);

/* buffers.c: what HSA has given out. These need the memory lock. */

/* How much of a buffer the kernels that were enqueued from some tick on may touch. */
struct use {
  uint64_t since, size;
  bool closed;
  bool fresh; /* whether it counts as unwritten at that tick */
};

/* A kernel that is older than all of these may touch the whole allocation. */
enum { USES_KEPT = 16 };

struct buffer {
  uint64_t address, size;
  uint64_t extent; /* with the gap that follows it */
  bool freed;
  bool has_unwritten;
  uint64_t emptied_at;        /* the latest use that the record of written bytes is for */
  struct use uses[USES_KEPT]; /* the newest first */
  uint64_t executable;        /* HSA's handle if this is loaded code, and otherwise 0 */
  struct span debug_file;
};

/* Replaces those that it overlaps. NULL if there is no memory. */
struct buffer *buffers_add(uint64_t address, uint64_t size, uint64_t gap);
void buffers_close(struct buffer *buffer);
/* Opens or closes a range. Open neighbours become one buffer, within the given bounds. */
void buffers_set_open(struct range part, bool open, struct range bounds);
void buffers_forget(uint64_t address, uint64_t size);
/* The first whose extent ends after an address, and the one before that. Either may be NULL. */
struct buffer *buffers_from(uint64_t address);
struct buffer *buffers_before(uint64_t address);
void buffers_note_use(struct buffer *buffer, struct use use);
struct use buffers_use_at(const struct buffer *buffer, uint64_t tick);

/* memory.c: allocations, and the GPU's view of them. */

/* A new descriptor for the file that backs all device memory, or -1. */
int memory_open(void);
bool memory_is_file(int fd);
uint64_t memory_doorbell_offset(const struct gpu *gpu);
int memory_allocate(struct kfd_allocate *request);
int memory_free(uint64_t handle);
/* Lets the GPUs use a range of the process's own memory. */
int memory_share(uint64_t address, uint64_t size, bool coarse);
int memory_map(struct kfd_map *request);
int memory_available(struct kfd_available_memory *request);
/* Virtual memory: a range is reserved, and allocations that have no address are mapped there. */
void memory_reserve(uint64_t address, uint64_t size);
/* Unless it is another range, or something is still mapped there, which HSA will refuse. */
void memory_unreserve(uint64_t address, uint64_t size);
/* Where an allocation is in the file, or 0. */
uint64_t memory_file_offset(uint64_t handle);
/* Shows a part of the file in a reserved range, or nothing for an offset of 0. */
int memory_remap(uint64_t address, uint64_t size, uint64_t file_offset);
void memory_lock(void);
void memory_unlock(void);
/* The rest need the lock. A range that is not allocated counts as a fault and gives NULL. */
void *memory_view(uint64_t address, uint64_t size);
struct span memory_around(uint64_t address);
/* False if there is none, which is no fault. */
bool memory_block_at(uint64_t address, struct range *range);
/* Another GPU's memory has to have been mapped for this one. */
bool memory_is_in_reach(const struct gpu *gpu, uint64_t address);
/* Keeps the block at an address, which must exist, until it is released. */
struct block *memory_hold(uint64_t address);
bool memory_is_fine_grained(const struct block *block);
/* Whether an address is in a card's own memory, and not the host's. */
bool memory_is_vram(uint64_t address);
/* A bit for each byte of a block, from an address that is a multiple of 8 on. It may be NULL. */
uint8_t *memory_shadow(uint64_t address);
/* Leaves bytes of the block at an address out of its GPU's used memory, or counts them again. */
void memory_excuse(uint64_t address, int64_t bytes);

/* written.c: the bytes of new buffers that nothing wrote. All but the first need the memory lock.
 */

bool written_can_be_followed(uint64_t address);
/* Has a bit set for each byte that is written, for work of a tick. NULL if all are. */
uint8_t *written_bits(struct buffer *buffer, uint64_t tick);
void written_whole(struct buffer *buffer, uint64_t tick);
void written_note(uint64_t address, uint64_t size, uint64_t tick);
/* Puts garbage in a copy of a range, where the range is unwritten. */
void written_garble(uint64_t address, uint64_t size, uint64_t tick, char *copy);

/* files.c: device files and the topology. */

int files_open_render_node(int minor);
struct gpu *files_gpu_of(int fd);

/* virtual.c: memory that is shared by descriptor. */
int virtual_export(struct kfd_export *request);

/* symbols.c: the kernels and variables of loaded code. */

/* False if the descriptor is in no code object. The name lacks ".kd" and is not terminated. */
bool symbols_kernel_name(uint64_t descriptor, struct span *name);
/* The variable at an offset, or else the part of a segment between two. False if neither. */
bool symbols_part_at(struct span image, uint64_t offset, struct range *found);
bool symbols_nearest_variable(struct span image, int64_t offset, struct range *found,
                              struct span *name);

/* blits.c: the runtimes' own copy and fill kernels. */

void blits_run_hsa(const struct gpu *gpu, uint64_t tick, const struct aql_dispatch *packet);
/* False if this is not a kernel of HIP's, in a form that we know. */
bool blits_run_hip(const struct gpu *gpu, uint64_t tick, struct span name,
                   const struct aql_dispatch *packet, struct span arguments);

/* packets.c: one packet. These need the memory lock. */

bool packet_is_blocked(const union aql_packet *packet);
/* Carries out what needs no GPU code. False if the packet is a kernel that does. */
bool packet_execute(const struct gpu *gpu, uint64_t tick, const union aql_packet *packet);
/* Puts a kernel in the journal. The runtime's own are left out if `users_only`. */
void packet_record(const struct gpu *gpu, uint32_t queue, const union aql_packet *packet,
                   bool users_only);
void packet_complete(const union aql_packet *packet, uint64_t began);

/* queues.c: the thread that plays the command processor. */

int queues_create(struct kfd_create_queue *request);
int queues_destroy(uint32_t id);
/* Retires what is ready now, on the calling thread. */
void queues_drain(void);
/* While paused, no later packet is started. What was submitted before is not held back. */
void queues_set_paused(bool pause);

/* As KernelQueues.java reads it. */
struct kernel_job {
  struct aql_dispatch packet;
  uint64_t packet_address, queue_address, dispatch_id, tick;
  uint32_t queue, gpu;
  uint64_t location;
  struct label label;
  char name[1024];
};

/* From now on kernels wait for the two functions below. False if that was so already. */
bool queues_start_emulating(void);
bool queues_are_emulating(void);
/* Gives a tick that is later than that of every packet so far. */
uint64_t queues_tick(void);
/* Takes over a label from malloc, for a packet that is yet to be written. The queue is HSA's. The
 * first label stays. */
void queues_set_label(uint64_t handle, uint64_t index, struct label *label);
enum progress { NONE_LEFT, WAITING, RUNNING };
/* What has become of an owner's packets, or for 0 of all. Those that wait may never run. */
enum progress queues_progress(uint64_t owner);
/* Waits a short time for a queue to reach a kernel. False if none has. */
bool queues_next_kernel(struct kernel_job *job);
/* `fault` is empty if the kernel ran to its end. True if the job is now the queue's next kernel,
 * which saves waking another thread. */
bool queues_finish_kernel(struct kernel_job *job, const char *fault);

/* bounds.c: what a kernel may touch. */

/* Says that a buffer has just been allocated for a user. */
void bounds_note_new(uint64_t address);
