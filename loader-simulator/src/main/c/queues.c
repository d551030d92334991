/* Doorbells are plain memory here, so one thread polls the queues. A launch takes no lock of ours
 * and makes no call into the simulator. */
#include <errno.h>
#include <pthread.h>
#include <sys/prctl.h>

#include "simulator.h"

struct queue {
  const struct gpu *gpu; /* NULL if the slot is free */
  union aql_packet *ring;
  uint64_t slots;
  uint64_t *read_index, *write_index;
};

enum { MAX_QUEUES = 4096, DOORBELLS_PER_GPU = 1024, DOORBELL_SIZE = 8 };

/* The thread never spins, which would fight the launching thread for cache lines. It sleeps for a
 * part of the time it has been idle: busy queues are served promptly, and idle ones cost little. */
enum { SHORTEST_SLEEP_NS = 10000, LONGEST_SLEEP_NS = 2000000, IDLE_FRACTION = 8 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct queue queues[MAX_QUEUES];
static uint32_t slots_used;
static bool started, paused;

/* False if the queue's next packet is not ready. */
static bool retire_next(uint32_t id) {
  struct queue *queue = &queues[id];
  uint64_t index = *queue->read_index;
  union aql_packet *slot = &queue->ring[index % queue->slots];
  if ((__atomic_load_n(&slot->header, __ATOMIC_ACQUIRE) & 0xff) == AQL_INVALID) return false;
  union aql_packet packet = *slot;

  memory_lock();
  bool ready = !packet_is_blocked(&packet);
  if (ready) {
    uint64_t began = clock_now_ns();
    packet_execute(queue->gpu, id, &packet);
    __atomic_store_n(&slot->header, AQL_INVALID, __ATOMIC_RELEASE);
    __atomic_store_n(queue->read_index, index + 1, __ATOMIC_RELEASE);
    packet_complete(&packet, began);
  }
  memory_unlock();
  return ready;
}

/* Goes only as far as each queue had been written, so that a busy one cannot starve the rest. */
static bool serve_queues(void) {
  bool worked = false;
  pthread_mutex_lock(&lock);
  for (uint32_t id = 0; id < slots_used && !paused; id++) {
    const struct queue *queue = &queues[id];
    if (!queue->gpu) continue;
    uint64_t end = __atomic_load_n(queue->write_index, __ATOMIC_ACQUIRE);
    while (*queue->read_index < end && retire_next(id)) worked = true;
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
  while (id < MAX_QUEUES && queues[id].gpu) id++;
  if (id == MAX_QUEUES) return ENOMEM;
  if (id == slots_used) slots_used++;
  queues[id] = (struct queue){.gpu = gpu,
                              .ring = POINTER(request->ring_base_address),
                              .slots = request->ring_size / sizeof(union aql_packet),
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
  queues[id].gpu = NULL;
  pthread_mutex_unlock(&lock);
  return 0;
}

/* While paused, no packet is retired. What was submitted before the pause is not held back. */
EXPORT void rocm_simulator_set_paused(int pause) {
  queues_drain();
  pthread_mutex_lock(&lock);
  paused = pause;
  pthread_mutex_unlock(&lock);
}
