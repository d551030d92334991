/* Notes who enqueues each kernel, which its packet does not say. HIP writes a packet on the thread
 * that asked for it, right after taking its place in the queue. */
#include <stdlib.h>
#include <string.h>

#include "simulator.h"

static _Thread_local struct label thread_label;

static void attach(uint64_t queue, uint64_t index, const struct label *label) {
  struct label *copy = malloc(sizeof *copy);
  if (!copy) return;
  *copy = *label;
  if (!copy->owner) copy->owner = owners_current();
  queues_set_label(queue, index, copy);
}

static struct label label_of(const uint64_t *words, uint64_t count) {
  struct label label = {0};
  size_t size = count * sizeof *words;
  if (size) memcpy(&label, words, size < sizeof label ? size : sizeof label);
  return label;
}

EXPORT uint64_t hsa_queue_add_write_index_screlease(uint64_t queue, uint64_t count) {
  uint64_t first = NEXT(hsa_queue_add_write_index_screlease)(queue, count);
  if (queues_are_emulating() && (thread_label.stream || owners_current())) {
    for (uint64_t i = 0; i < count; i++) attach(queue, first + i, &thread_label);
  }
  return first;
}

/* For the packets that HIP writes on this thread from now on. No words end that. */
EXPORT void rocm_simulator_label_thread(const uint64_t *words, uint64_t count) {
  thread_label = label_of(words, count);
}

EXPORT void rocm_simulator_label_packet(uint64_t queue, uint64_t index, const uint64_t *words,
                                        uint64_t count) {
  struct label label = label_of(words, count);
  attach(queue, index, &label);
}
