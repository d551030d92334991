/* Doorbells are plain memory here, so one thread polls the queues. A launch takes no lock of ours.
 */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>

#include "simulator.h"

struct queue {
  const struct gpu *gpu; /* NULL if the slot is free */
  union aql_packet *ring;
  uint64_t slots;
  uint64_t *read_index, *write_index;
  uint64_t pause_index;    /* the first packet that a pause holds back */
  uint64_t recorded_index; /* the first that is not in the journal, when emulating */
  uint64_t *ticks;         /* for each slot: the last tick before its packet was written */
  uint64_t ticked_index;   /* the first packet that was written after the present tick */
  /* A writer takes its index before it waits for room, so there are two for each slot. */
  struct label *_Atomic *labels;
  /* A kernel keeps its place at the head of the queue until the emulator has finished it. */
  enum { NO_KERNEL, KERNEL_READY, KERNEL_RUNNING } kernel;
  uint64_t began;
};

/* Where amd_queue_t has read_dispatch_id. */
enum { READ_INDEX_IN_QUEUE = 128 };

enum { MAX_QUEUES = 4096, DOORBELLS_PER_GPU = 1024, DOORBELL_SIZE = 8 };

/* The thread never spins, which would fight the launching thread for cache lines. It sleeps for a
 * part of the time it has been idle: busy queues are served promptly, and idle ones cost little. */
enum { SHORTEST_SLEEP_NS = 10000, LONGEST_SLEEP_NS = 2000000, IDLE_FRACTION = 8 };

enum { KERNEL_WAIT_NS = 8000000 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct queue queues[MAX_QUEUES];
static _Atomic uint32_t slots_used;
static uint64_t tick;
static bool started, paused, emulating;
static pthread_cond_t kernel_ready = PTHREAD_COND_INITIALIZER;

/* Under `rocm-loader run`, guest/jvm.c brings the emulator once there is a kernel for it. */
__attribute__((weak, visibility("default"))) void rocm_guest_start_emulator(void);

bool queues_are_emulating(void) {
  return rocm_guest_start_emulator || __atomic_load_n(&emulating, __ATOMIC_ACQUIRE);
}

/* NULL if the runtime is still writing that packet. */
static union aql_packet *written(const struct queue *queue, uint64_t index) {
  union aql_packet *slot = &queue->ring[index % queue->slots];
  return (__atomic_load_n(&slot->header, __ATOMIC_ACQUIRE) & 0xff) == AQL_INVALID ? NULL : slot;
}

static struct label *_Atomic *label_slot(const struct queue *queue, uint64_t index) {
  return &queue->labels[index % (2 * queue->slots)];
}

static struct label label_at(const struct queue *queue, uint64_t index) {
  const struct label *label = *label_slot(queue, index);
  return label ? *label : (struct label){0};
}

static uint64_t tick_at(const struct queue *queue, uint64_t index) {
  return index < queue->ticked_index ? queue->ticks[index % queue->slots] : tick;
}

static void retire(struct queue *queue) {
  uint64_t index = *queue->read_index;
  union aql_packet *slot = &queue->ring[index % queue->slots];
  union aql_packet packet = *slot;
  free(*label_slot(queue, index));
  *label_slot(queue, index) = NULL;
  __atomic_store_n(&slot->header, AQL_INVALID, __ATOMIC_RELEASE);
  __atomic_store_n(queue->read_index, index + 1, __ATOMIC_RELEASE);
  packet_complete(&packet, queue->began);
}

/* False if the queue's next packet is not ready. */
static bool start_next(uint32_t id) {
  struct queue *queue = &queues[id];
  const union aql_packet *packet = queue->kernel ? NULL : written(queue, *queue->read_index);
  if (!packet) return false;
  memory_lock();
  bool ready = !packet_is_blocked(packet);
  if (ready) {
    queue->began = clock_now_ns();
    if (packet_execute(queue->gpu, tick_at(queue, *queue->read_index), packet)) {
      retire(queue);
    } else if (queues_are_emulating()) {
      if (rocm_guest_start_emulator) rocm_guest_start_emulator();
      queue->kernel = KERNEL_READY;
    } else {
      packet_record(queue->gpu, id, packet, false);
      retire(queue);
    }
  }
  memory_unlock();
  return ready;
}

/* Kernels take time when they are emulated, and the journal must not wait for those ahead. Gives
 * the index that it reached. */
static uint64_t record_ahead(uint32_t id, uint64_t end) {
  struct queue *queue = &queues[id];
  uint64_t index = *queue->read_index;
  uint64_t lap = index + queue->slots; /* a writer takes its index before it waits for room */
  if (index < queue->recorded_index) index = queue->recorded_index;
  for (; index < end && index < lap && written(queue, index); index++) {
    memory_lock();
    packet_record(queue->gpu, id, written(queue, index), true);
    memory_unlock();
  }
  return queue->recorded_index = index;
}

/* Goes only as far as it had been written, so that a busy queue cannot starve the rest. */
static bool serve_queue(uint32_t id) {
  const struct queue *queue = &queues[id];
  bool worked = false;
  uint64_t end =
      paused ? queue->pause_index : __atomic_load_n(queue->write_index, __ATOMIC_ACQUIRE);
  if (queues_are_emulating()) end = record_ahead(id, end);
  while (*queue->read_index < end && start_next(id)) worked = true;
  return worked;
}

static bool serve_queues(void) {
  bool worked = false;
  pthread_mutex_lock(&lock);
  for (uint32_t id = 0; id < slots_used; id++) {
    if (!queues[id].gpu || !serve_queue(id)) continue;
    worked = true;
    if (queues[id].kernel == KERNEL_READY) pthread_cond_signal(&kernel_ready);
  }
  pthread_mutex_unlock(&lock);
  return worked;
}

void queues_drain(void) {
  /* A packet may wait for one in a later queue, hence more than one pass; other threads may never
   * stop launching, hence the bound. */
  for (int pass = 0; pass < 64 && serve_queues(); pass++) {
  }
}

static void *process(void *unused) {
  prctl(PR_SET_NAME, "rocm-simulator");
  prctl(PR_SET_TIMERSLACK, 1000UL); /* the default would add 50 microseconds to each sleep */
  uint64_t last_work = clock_now_ns();
  for (;;) {
    if (serve_queues()) last_work = clock_now_ns();
    uint64_t sleep = SHORTEST_SLEEP_NS + (clock_now_ns() - last_work) / IDLE_FRACTION;
    clock_sleep_ns(sleep < LONGEST_SLEEP_NS ? sleep : LONGEST_SLEEP_NS);
  }
  return unused;
}

static int add(const struct gpu *gpu, struct kfd_create_queue *request) {
  pthread_t thread;
  if (!started && pthread_create(&thread, NULL, process, NULL) != 0) return ENOMEM;
  started = true;
  uint32_t id = 0;
  while (id < MAX_QUEUES && (queues[id].gpu || queues[id].kernel == KERNEL_RUNNING)) id++;
  if (id == MAX_QUEUES) return ENOMEM;
  uint64_t slots = request->ring_size / sizeof(union aql_packet);
  uint64_t *ticks = calloc(slots, sizeof *ticks);
  void *labels = calloc(2 * slots, sizeof(void *));
  if (!ticks || !labels) {
    free(ticks);
    free(labels);
    return ENOMEM;
  }
  if (id == slots_used) slots_used++;
  queues[id] = (struct queue){.gpu = gpu,
                              .ring = POINTER(request->ring_base_address),
                              .slots = slots,
                              .ticks = ticks,
                              .labels = labels,
                              .read_index = POINTER(request->read_pointer_address),
                              .write_index = POINTER(request->write_pointer_address)};
  request->queue_id = id;
  /* Nothing reads a doorbell, so queues may share one. */
  request->doorbell_offset =
      memory_doorbell_offset(gpu) + (uint64_t)(id % DOORBELLS_PER_GPU) * DOORBELL_SIZE;
  return 0;
}

int queues_create(struct kfd_create_queue *request) {
  const struct gpu *gpu = machine_gpu_by_id(request->gpu_id);
  /* Refusing SDMA queues makes HSA copy with kernels, which blits.c carries out. */
  if (!gpu || request->queue_type != KFD_QUEUE_AQL) return EINVAL;
  if (request->ring_size < sizeof(union aql_packet)) return EINVAL;
  pthread_mutex_lock(&lock);
  int error = add(gpu, request);
  pthread_mutex_unlock(&lock);
  return error;
}

int queues_destroy(uint32_t id) {
  if (id >= MAX_QUEUES) return EINVAL;
  pthread_mutex_lock(&lock);
  struct queue *queue = &queues[id];
  for (uint64_t i = 0; i < 2 * queue->slots; i++) free(queue->labels[i]);
  free((void *)queue->labels);
  free(queue->ticks);
  *queue = (struct queue){.kernel = queue->kernel};
  pthread_mutex_unlock(&lock);
  return 0;
}

void queues_set_paused(bool pause) {
  pthread_mutex_lock(&lock);
  for (uint32_t id = 0; id < slots_used && !paused; id++) {
    struct queue *queue = &queues[id];
    if (queue->gpu) queue->pause_index = __atomic_load_n(queue->write_index, __ATOMIC_ACQUIRE);
  }
  paused = pause;
  pthread_mutex_unlock(&lock);
}

bool queues_start_emulating(void) {
  pthread_mutex_lock(&lock);
  bool first = !emulating;
  __atomic_store_n(&emulating, true, __ATOMIC_RELEASE);
  pthread_mutex_unlock(&lock);
  return first;
}

uint64_t queues_tick(void) {
  pthread_mutex_lock(&lock);
  for (uint32_t id = 0; id < slots_used; id++) {
    struct queue *queue = &queues[id];
    if (!queue->gpu) continue;
    uint64_t index = *queue->read_index;
    uint64_t lap = index + queue->slots;
    uint64_t end = __atomic_load_n(queue->write_index, __ATOMIC_ACQUIRE);
    if (index < queue->ticked_index) index = queue->ticked_index;
    for (; index < end && index < lap; index++) queue->ticks[index % queue->slots] = tick;
    queue->ticked_index = index;
  }
  uint64_t next = ++tick;
  pthread_mutex_unlock(&lock);
  return next;
}

/* It takes no lock, so that a launch does not wait for a long copy. */
void queues_set_label(uint64_t handle, uint64_t index, struct label *label) {
  for (uint32_t id = 0; id < slots_used; id++) {
    if ((uintptr_t)queues[id].read_index == handle + READ_INDEX_IN_QUEUE &&
        !*label_slot(&queues[id], index)) {
      *label_slot(&queues[id], index) = label;
      return;
    }
  }
  free(label);
}

enum progress queues_progress(uint64_t owner) {
  bool left = false;
  bool running = false;
  pthread_mutex_lock(&lock);
  for (uint32_t id = 0; id < slots_used; id++) {
    const struct queue *queue = &queues[id];
    if (!queue->gpu) continue;
    running |= queue->kernel != NO_KERNEL;
    uint64_t end = __atomic_load_n(queue->write_index, __ATOMIC_ACQUIRE);
    for (uint64_t index = *queue->read_index; index < end && !left; index++) {
      left = !owner || label_at(queue, index).owner == owner;
    }
  }
  pthread_mutex_unlock(&lock);
  return !left ? NONE_LEFT : running ? RUNNING : WAITING;
}

static void describe(uint32_t id, struct kernel_job *job) {
  const struct queue *queue = &queues[id];
  uint64_t index = *queue->read_index;
  const union aql_packet *slot = &queue->ring[index % queue->slots];
  *job = (struct kernel_job){.packet = slot->dispatch,
                             .packet_address = (uintptr_t)slot,
                             .queue_address = (uintptr_t)queue->read_index - READ_INDEX_IN_QUEUE,
                             .dispatch_id = index,
                             .tick = tick_at(queue, index),
                             .location = queue->gpu->location,
                             .label = label_at(queue, index),
                             .queue = id,
                             .gpu = queue->gpu->index};
  struct span name;
  memory_lock();
  if (symbols_kernel_name(job->packet.kernel_object, &name)) {
    (void)snprintf(job->name, sizeof job->name, "%.*s", (int)name.size, name.start);
  }
  memory_unlock();
}

static bool take_kernel(struct kernel_job *job) {
  for (uint32_t id = 0; id < slots_used; id++) {
    if (queues[id].gpu && queues[id].kernel == KERNEL_READY) {
      queues[id].kernel = KERNEL_RUNNING;
      describe(id, job);
      return true;
    }
  }
  return false;
}

/* It gives up soon, since a JVM that exits waits 300 ms for a thread that stays in native code. */
bool queues_next_kernel(struct kernel_job *job) {
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_nsec += KERNEL_WAIT_NS;
  deadline.tv_sec += deadline.tv_nsec / 1000000000;
  deadline.tv_nsec %= 1000000000;
  pthread_mutex_lock(&lock);
  bool taken = take_kernel(job);
  if (!taken) {
    (void)pthread_cond_timedwait(&kernel_ready, &lock, &deadline);
    taken = take_kernel(job);
  }
  pthread_mutex_unlock(&lock);
  return taken;
}

bool queues_finish_kernel(struct kernel_job *job, const char *fault) {
  pthread_mutex_lock(&lock);
  uint32_t id = job->queue;
  struct queue *queue = &queues[id];
  queue->kernel = NO_KERNEL;
  if (queue->gpu) {
    struct label label = label_at(queue, *queue->read_index);
    if (*fault) faults_add(queue->gpu, &label, fault);
    memory_lock();
    retire(queue);
    memory_unlock();
    serve_queue(id);
  }
  bool more = queue->kernel == KERNEL_READY;
  if (more) {
    queue->kernel = KERNEL_RUNNING;
    describe(id, job);
  }
  pthread_mutex_unlock(&lock);
  return more;
}
