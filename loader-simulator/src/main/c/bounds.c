/* Tells the emulator what a kernel may touch. A tick is the time at which it was enqueued: closing
 * a buffer takes effect only for work that comes later. */
#include <stdio.h>
#include <string.h>

#include "simulator.h"

/* As DriverAllocations.java reads them. */
enum { START, SIZE, VIEW, READ_ONLY, FINE_GRAINED, WRITTEN_BITS, HELD_FIELDS };
enum { CLOSED = SIZE + 1, MAPPED, IS_CODE, NEAREST_FIELDS };

static struct span image_of(const struct buffer *code) {
  return (struct span){(char *)memory_view(code->address, code->size), code->size};
}

/* Narrows a block's range to the buffer or variable at an address. False if it has none. */
static bool narrow(uint64_t address, uint64_t tick, struct range *range) {
  const struct buffer *first = buffers_from(range->start);
  /* HSA's own blocks, such as those of signals and queues, have no buffers. */
  if (!first || first->address >= range->start + range->size) return true;
  const struct buffer *buffer = buffers_from(address);
  if (!buffer || buffer->address > address) return false;
  struct use use = buffers_use_at(buffer, tick);
  struct range part = {.size = use.size};
  uint64_t offset = address - buffer->address;
  if (use.closed || offset >= use.size) return false;
  if (buffer->executable && !symbols_part_at(image_of(buffer), offset, &part)) return false;
  uint64_t start = buffer->address + part.start;
  uint64_t end = start + part.size;
  if (start < range->start) start = range->start;
  if (end > range->start + range->size) end = range->start + range->size;
  *range = (struct range){start, end - start, part.read_only};
  return true;
}

/* A kernel that is not held to its buffers may write any in the range. */
static uint8_t *written_bits_of(struct range range, uint64_t tick, bool exact) {
  for (struct buffer *each = buffers_from(range.start);
       each && each->address < range.start + range.size;
       each = buffers_from(each->address + each->extent)) {
    if (exact) return each->address == range.start ? written_bits(each, tick) : NULL;
    written_whole(each, tick);
  }
  return NULL;
}

/* Keeps the memory around an address from being freed, and describes it: the buffer if `exact`, and
 * else the driver's block. Gives 0 if there is none. A free waits for the release, so be brief. */
EXPORT struct block *rocm_simulator_hold(uint64_t address, uint64_t tick, int exact,
                                         uint64_t held[HELD_FIELDS]) {
  struct range range;
  struct block *block = NULL;
  memory_lock();
  if (memory_block_at(address, &range) && (!exact || narrow(address, tick, &range))) {
    block = memory_hold(address);
    held[START] = range.start;
    held[SIZE] = range.size;
    held[VIEW] = (uintptr_t)memory_view(range.start, range.size);
    held[READ_ONLY] = range.read_only;
    held[FINE_GRAINED] = memory_is_fine_grained(block);
    held[WRITTEN_BITS] = (uintptr_t)written_bits_of(range, tick, exact);
  }
  memory_unlock();
  return block;
}

static const struct buffer *nearest_to(uint64_t address, uint64_t tick) {
  const struct buffer *above = buffers_from(address);
  const struct buffer *below = buffers_before(address);
  if (above && above->address <= address) {
    below = above;
    above = buffers_from(below->address + below->extent);
  }
  if (!above || !below) return above ? above : below;
  uint64_t end = below->address + buffers_use_at(below, tick).size;
  return address < end || address - end <= above->address - address ? below : above;
}

/* Describes the buffer or variable that is nearest to an address. Only a variable has a name. */
EXPORT void rocm_simulator_nearest(uint64_t address, uint64_t tick, uint64_t found[NEAREST_FIELDS],
                                   char *name, uint64_t capacity) {
  struct range range;
  struct span text;
  memory_lock();
  found[MAPPED] = memory_block_at(address, &range);
  const struct buffer *buffer = nearest_to(address, tick);
  if (buffer) {
    struct use use = buffers_use_at(buffer, tick);
    range = (struct range){.size = use.size};
    if (buffer->executable && !use.closed &&
        symbols_nearest_variable(image_of(buffer), (int64_t)(address - buffer->address), &range,
                                 &text)) {
      (void)snprintf(name, capacity, "%.*s", (int)text.size, text.start);
    }
    found[START] = buffer->address + range.start;
    found[SIZE] = range.size;
    found[CLOSED] = use.closed;
    found[IS_CODE] = buffer->executable != 0;
  }
  memory_unlock();
}

/* The size of the file whose code is at an address, or 0 unless it has source lines. If it fits, it
 * is copied, and `start` is where it was loaded. */
EXPORT uint64_t rocm_simulator_debug_file(uint64_t address, char *file, uint64_t capacity,
                                          uint64_t *start) {
  memory_lock();
  const struct buffer *code = buffers_from(address);
  uint64_t size = code && code->address <= address ? code->debug_file.size : 0;
  if (size && size <= capacity) {
    memcpy(file, code->debug_file.start, size);
    *start = code->address;
  }
  memory_unlock();
  return size;
}

/* For a pool above the runtime: how much of an allocation later work may use, or -1 for none. */
EXPORT void rocm_simulator_note_use(uint64_t address, int64_t size) {
  bool fresh = size >= 0 && queues_are_emulating() && written_can_be_followed(address);
  uint64_t tick = queues_tick();
  memory_lock();
  struct buffer *buffer = buffers_from(address);
  if (buffer && buffer->address == address) {
    uint64_t bytes = size < 0 ? buffers_use_at(buffer, tick).size : (uint64_t)size;
    buffers_note_use(buffer, (struct use){.since = tick,
                                          .size = bytes,
                                          .closed = size < 0,
                                          .fresh = fresh && memory_is_vram(address)});
  }
  memory_unlock();
}

void bounds_note_new(uint64_t address) {
  if (queues_are_emulating()) rocm_simulator_note_use(address, INT64_MAX);
}
