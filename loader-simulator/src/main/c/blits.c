/* HSA and HIP copy and fill memory with kernels of their own. Doing what those would do makes
 * copies and fills move real bytes. Their arguments are not a stable interface, so a layout is
 * recognised by its values agreeing with each other. */
#include <string.h>

#include "simulator.h"

enum { MAX_WORDS = 16, FILL_CHUNK = 1 << 16 };

/* A kernel's arguments, as 64-bit words. Two 32-bit arguments in a row share a word. */
struct call {
  uint64_t word[MAX_WORDS];
  const struct aql_dispatch *packet;
};

/* The GPU that runs the kernel, and when it was enqueued. The memory lock guards them. */
static const struct gpu *runner;
static uint64_t enqueued;

static uint32_t low(uint64_t word) { return (uint32_t)word; }

static uint32_t high(uint64_t word) { return word >> 32; }

/* A range at an offset from a pointer. It must lie in the allocation that the pointer is in. */
static void *view(uint64_t pointer, uint64_t offset, uint64_t size) {
  const struct buffer *buffer = buffers_from(pointer);
  bool sound = memory_is_in_reach(runner, pointer + offset);
  if (buffer && !buffer->freed && buffer->address <= pointer) {
    uint64_t into = pointer + offset - buffer->address;
    sound &= into <= buffer->size && size <= buffer->size - into;
  }
  if (sound) return memory_view(pointer + offset, size);
  journal_fault();
  return NULL;
}

static void copy(uint64_t to, uint64_t to_offset, uint64_t from, uint64_t from_offset,
                 uint64_t size) {
  if (!size) return;
  void *target = view(to, to_offset, size);
  const void *source = view(from, from_offset, size);
  if (!target || !source) return;
  memmove(target, source, size);
  written_garble(from + from_offset, size, enqueued, target);
  written_note(to + to_offset, size, enqueued);
}

static void fill(uint64_t to, uint64_t offset, uint64_t size, const void *pattern,
                 uint64_t pattern_size) {
  char *target = size && pattern && pattern_size ? view(to, offset, size) : NULL;
  if (!target) return;
  written_note(to + offset, size, enqueued);
  uint64_t done = pattern_size < size ? pattern_size : size;
  memmove(target, pattern, done);
  /* Doubles the filled part while it fits the cache, then repeats it. */
  for (uint64_t chunk = done; done < size;) {
    uint64_t step = chunk < size - done ? chunk : size - done;
    memcpy(target + done, target, step);
    done += step;
    if (chunk < FILL_CHUNK) chunk = done;
  }
}

/* HSA's kernels have no symbols. A copy lists (source, target) pairs, one for each phase and one
 * for the end; a fill lists its phases' starts, the end and the value. */
void blits_run_hsa(const struct gpu *gpu, uint64_t tick, const struct aql_dispatch *packet) {
  runner = gpu;
  enqueued = tick;
  const uint64_t *word = memory_view(packet->kernarg_address, 4 * sizeof *word);
  if (!word) return;
  if (word[2] - word[0] != word[3] - word[1]) {
    fill(word[0], 0, word[2] - word[0], &word[3], sizeof(uint32_t));
    return;
  }
  bool aligned = ((word[0] ^ word[1]) & 3) == 0;
  uint64_t end_at = packet->kernarg_address + (aligned ? 8 : 4) * sizeof *word;
  const uint64_t *end = memory_view(end_at, sizeof *end);
  if (end) copy(word[1], 0, word[0], 0, *end - word[0]);
}

/* Older kernels give each element a work-item. */
static bool grid_covers(const struct call *call, uint64_t elements) {
  uint32_t grid = call->packet->grid_size[0];
  return grid - low(elements) <= call->packet->workgroup_size[0] || elements > UINT32_MAX;
}

/* Older fills take four pointers, to 1, 2, 4 and 8 bytes, of which one is set. Gives its width. */
static uint64_t typed_target(const struct call *call, uint64_t *target) {
  uint64_t width = 0;
  for (int i = 0; i < 4; i++) {
    if (!call->word[i]) continue;
    if (width) return 0;
    width = 1U << i;
    *target = call->word[i];
  }
  return call->word[4] ? width : 0;
}

static bool fill_buffer(const struct call *call) {
  const uint64_t *word = call->word;
  uint64_t target = 0;
  uint64_t width = typed_target(call, &target);
  if (width) { /* ROCm 5: four targets, pattern, pattern length, offset, repeats */
    if (!grid_covers(call, word[7])) return false;
    uint64_t size = low(word[5]) * width;
    fill(target, word[6] * width, word[7] * size, memory_view(word[4], size), size);
    return true;
  }
  /* ROCm 6.3: target, pattern, pattern length and width, end */
  uint64_t size = (uint64_t)low(word[2]) * high(word[2]);
  if (!word[0] || !word[1] || !size || word[3] < word[0]) return false;
  fill(word[0], 0, word[3] - word[0], memory_view(word[1], size), size);
  return true;
}

/* Four targets, pattern, pattern length, origin, columns, rows, pitch. */
static bool fill_rectangle(const struct call *call) {
  const uint64_t *word = call->word;
  uint64_t target = 0;
  uint64_t width = typed_target(call, &target);
  if (!width) return false;
  uint64_t size = low(word[5]) * width;
  const void *pattern = memory_view(word[4], size);
  for (uint64_t row = 0; row < word[8] && row < call->packet->grid_size[1]; row++) {
    fill(target, (word[6] + row * word[9]) * width, word[7] * width, pattern, size);
  }
  return true;
}

static bool copy_buffer(const struct call *call) {
  const uint64_t *word = call->word;
  /* ROCm 6.3: source, target, size, remainder and width, end of the aligned part */
  if (word[4] == word[1] + word[2] - low(word[3])) {
    copy(word[1], 0, word[0], 0, word[2]);
    return true;
  }
  /* ROCm 5: source, target, their origins, work-items, and the last one's bytes or 8 for "one byte
   * each" */
  if (!word[4] || !grid_covers(call, word[4])) return false;
  uint64_t size = low(word[5]) == 8 ? word[4] : (word[4] - 1) * 4 + low(word[5]);
  copy(word[1], word[3], word[0], word[2], size);
  return true;
}

/* Source, target, their origins, elements, width. */
static bool copy_aligned(const struct call *call) {
  const uint64_t *word = call->word;
  uint64_t width = low(word[5]) == 16 ? 16 : 4;
  copy(word[1], word[3] * width, word[0], word[2] * width, word[4] * width);
  return true;
}

/* Source, target, then vectors of four words on a boundary of their size: row pitch, slice pitch
 * and origin for each side, and the extent. */
static void copy_box(const struct call *call, uint64_t width) {
  const uint64_t *from = &call->word[4];
  const uint64_t *to = &call->word[8];
  const uint64_t *extent = &call->word[12];
  for (uint64_t z = 0; z < extent[2] && z < call->packet->grid_size[2]; z++) {
    for (uint64_t y = 0; y < extent[1] && y < call->packet->grid_size[1]; y++) {
      copy(call->word[1], (to[2] + y * to[0] + z * to[1]) * width, call->word[0],
           (from[2] + y * from[0] + z * from[1]) * width, extent[0] * width);
    }
  }
}

static bool copy_rectangle(const struct call *call) {
  copy_box(call, 1);
  return true;
}

static bool copy_rectangle_aligned(const struct call *call) {
  copy_box(call, call->word[15] == 16 ? 16 : 4);
  return true;
}

/* These prepare state that only GPU code would use. */
static bool skip(const struct call *call) {
  (void)call;
  return true;
}

static const struct {
  const char *name;
  bool (*run)(const struct call *);
} KERNELS[] = {
    {"__amd_rocclr_fillBufferAligned", fill_buffer},
    {"__amd_rocclr_fillBufferAligned2D", fill_rectangle},
    {"__amd_rocclr_copyBuffer", copy_buffer},
    {"__amd_rocclr_copyBufferAligned", copy_aligned},
    {"__amd_rocclr_copyBufferRect", copy_rectangle},
    {"__amd_rocclr_copyBufferRectAligned", copy_rectangle_aligned},
    {"__amd_rocclr_initHeap", skip},
    {"__amd_rocclr_gwsInit", skip},
};

bool blits_run_hip(const struct gpu *gpu, uint64_t tick, struct span name,
                   const struct aql_dispatch *packet, struct span arguments) {
  runner = gpu;
  enqueued = tick;
  for (size_t i = 0; arguments.size && i < sizeof KERNELS / sizeof *KERNELS; i++) {
    if (strlen(KERNELS[i].name) != name.size) continue;
    if (memcmp(KERNELS[i].name, name.start, name.size) != 0) continue;
    struct call call = {.packet = packet};
    memcpy(call.word, arguments.start,
           arguments.size < sizeof call.word ? arguments.size : sizeof call.word);
    return KERNELS[i].run(&call);
  }
  return false;
}
