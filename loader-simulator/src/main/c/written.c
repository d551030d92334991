/* Which bytes of a new device buffer have been written. The rest read as garbage, though they are
 * never filled with it, so that memory which is not used takes up none. */
#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "simulator.h"

enum { GARBAGE = 0x7f }; /* as in Doubt.java */

static void clear(uint8_t *bits, uint64_t count) {
  uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
  uint64_t head = -(uintptr_t)bits % page;
  uint64_t middle = count > head ? (count - head) / page * page : 0;
  if (middle && madvise(bits + head, middle, MADV_DONTNEED) == 0) {
    memset(bits, 0, head);
    memset(bits + head + middle, 0, count - head - middle);
  } else {
    memset(bits, 0, count);
  }
}

bool written_can_be_followed(uint64_t address) {
  /* HIP 5 does small copies with the processor, where we do not see them. */
  static _Atomic int is_hip_5 = -1;
  if (is_hip_5 < 0) is_hip_5 = dlopen("libamdhip64.so.5", RTLD_LAZY | RTLD_NOLOAD) != NULL;
  return !is_hip_5 && address % 64 == 0;
}

/* A pool hands a buffer out while its stream may still use it, so the first later work empties it.
 */
uint8_t *written_bits(struct buffer *buffer, uint64_t tick) {
  struct use use = buffers_use_at(buffer, tick);
  /* Work that is older than the buffer may be given it later, and may then write it. */
  if (!use.since) written_whole(buffer, UINT64_MAX);
  bool is_new = use.fresh && use.since > buffer->emptied_at;
  uint8_t *bits = is_new || buffer->has_unwritten ? memory_shadow(buffer->address) : NULL;
  if (is_new && bits) {
    buffer->emptied_at = use.since;
    buffer->has_unwritten = true;
    clear(bits, (use.size + 7) / 8);
  }
  return bits;
}

void written_whole(struct buffer *buffer, uint64_t tick) {
  uint64_t since = buffers_use_at(buffer, tick).since;
  if (since > buffer->emptied_at) buffer->emptied_at = since;
  buffer->has_unwritten = false;
}

static struct buffer *open_buffer_at(uint64_t address) {
  struct buffer *buffer = buffers_from(address);
  return buffer && !buffer->freed && buffer->address <= address ? buffer : NULL;
}

void written_note(uint64_t address, uint64_t size, uint64_t tick) {
  struct buffer *buffer = open_buffer_at(address);
  if (!buffer) return;
  uint64_t from = address - buffer->address;
  if (from == 0 && size >= buffers_use_at(buffer, tick).size) written_whole(buffer, tick);
  uint8_t *bits = written_bits(buffer, tick);
  /* A kernel may be setting the neighbouring bits. */
  for (uint64_t end = from + size; bits && from < end;) {
    uint64_t whole = from % 8 ? 0 : (end - from) / 8;
    if (whole) {
      memset(bits + from / 8, 0xff, whole);
    } else {
      __atomic_fetch_or(bits + from / 8, 1 << from % 8, __ATOMIC_RELAXED);
    }
    from += whole ? 8 * whole : 1;
  }
}

void written_garble(uint64_t address, uint64_t size, uint64_t tick, char *copy) {
  struct buffer *buffer = open_buffer_at(address);
  const uint8_t *bits = buffer ? written_bits(buffer, tick) : NULL;
  for (uint64_t i = 0; bits && i < size; i++) {
    uint64_t at = address - buffer->address + i;
    if (bits[at / 8] == UINT8_MAX) {
      i += 7 - at % 8;
    } else if (!(bits[at / 8] >> at % 8 & 1)) {
      copy[i] = GARBAGE;
    }
  }
}
