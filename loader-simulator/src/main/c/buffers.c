/* The driver sees only blocks, out of which HSA carves many buffers. This is the list of those. A
 * closed one stays in it until its addresses are given out again. */
#include <stdlib.h>
#include <string.h>

#include "simulator.h"

static struct buffer **list; /* by address; no two overlap */
static size_t count, room;

/* The place of the first that ends after an address. */
static size_t place_of(uint64_t address) {
  size_t low = 0;
  for (size_t high = count; low < high;) {
    size_t middle = (low + high) / 2;
    if (list[middle]->address + list[middle]->extent > address) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

struct buffer *buffers_from(uint64_t address) {
  size_t place = place_of(address);
  return place < count ? list[place] : NULL;
}

struct buffer *buffers_before(uint64_t address) {
  size_t place = place_of(address);
  return place ? list[place - 1] : NULL;
}

void buffers_forget(uint64_t address, uint64_t size) {
  size_t first = place_of(address);
  size_t end = first;
  for (; end < count && list[end]->address < address + size; end++) {
    free(list[end]->debug_file.start);
    free(list[end]);
  }
  if (end == first) return;
  memmove((void *)(list + first), (void *)(list + end), (count - end) * sizeof(void *));
  count -= end - first;
}

struct buffer *buffers_add(uint64_t address, uint64_t size, uint64_t gap) {
  buffers_forget(address, size + gap);
  if (count == room) {
    size_t more = 2 * room + 64;
    struct buffer **longer = (struct buffer **)realloc((void *)list, more * sizeof(void *));
    if (!longer) return NULL;
    list = longer;
    room = more;
  }
  struct buffer *buffer = malloc(sizeof *buffer);
  if (!buffer) return NULL;
  *buffer = (struct buffer){.address = address, .size = size, .extent = size + gap};
  size_t place = place_of(address);
  memmove((void *)(list + place + 1), (void *)(list + place), (count++ - place) * sizeof(void *));
  return list[place] = buffer;
}

void buffers_close(struct buffer *buffer) {
  buffer->freed = true;
  free(buffer->debug_file.start);
  buffer->debug_file = (struct span){0};
}

static uint64_t end_of(const struct buffer *buffer) { return buffer->address + buffer->size; }

static const struct buffer *open_at(uint64_t address, struct range bounds) {
  const struct buffer *buffer = address - bounds.start < bounds.size ? buffers_from(address) : NULL;
  return buffer && buffer->address <= address && !buffer->freed ? buffer : NULL;
}

void buffers_set_open(struct range part, bool open, struct range bounds) {
  uint64_t end = part.start + part.size;
  const struct buffer *below = open_at(part.start - 1, bounds);
  const struct buffer *above = open_at(end, bounds);
  uint64_t first = below ? below->address : part.start;
  uint64_t last = above ? end_of(above) : end;
  struct buffer *buffer =
      buffers_add(open ? first : part.start, open ? last - first : part.size, 0);
  if (open || !buffer) return;
  buffers_close(buffer);
  if (first < part.start) buffers_add(first, part.start - first, 0);
  if (last > end) buffers_add(end, last - end, 0);
}

void buffers_note_use(struct buffer *buffer, struct use use) {
  if (use.size > buffer->size) use.size = buffer->size;
  memmove(buffer->uses + 1, buffer->uses, sizeof buffer->uses - sizeof use);
  buffer->uses[0] = use;
}

struct use buffers_use_at(const struct buffer *buffer, uint64_t tick) {
  const struct use *uses = buffer->uses;
  int age = 0;
  while (age < USES_KEPT && !buffer->freed && uses[age].since > tick) age++;
  struct use use =
      age < USES_KEPT && uses[age].since ? uses[age] : (struct use){.size = buffer->size};
  /* A kernel that is running may be told of a buffer that is newer than itself. */
  while (use.closed && age > 0) {
    if (!uses[--age].closed) use = uses[age];
  }
  use.closed |= buffer->freed;
  return use;
}
