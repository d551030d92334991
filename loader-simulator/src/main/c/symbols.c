/* Names a kernel from the dynamic symbols of the code object that the runtime loaded. The image is
 * in memory that the program can overwrite, so every offset in it is checked. */
#include <elf.h>
#include <string.h>

#include "simulator.h"

enum { MACHINE_AMDGPU = 224, IMAGE_ALIGNMENT = 4096 };

static const char SUFFIX[] = ".kd";

struct tables {
  uint64_t symbols, strings, hash;
};

static const void *part(struct span image, uint64_t offset, uint64_t size) {
  return offset <= image.size && size <= image.size - offset ? image.start + offset : NULL;
}

/* An image starts on a page, though not always at the start of an allocation. */
static bool find_image(struct span block, const char *inside, struct span *image) {
  uint64_t page = (uint64_t)(inside - block.start) / IMAGE_ALIGNMENT;
  do {
    uint64_t offset = page * IMAGE_ALIGNMENT;
    const Elf64_Ehdr *header = part(block, offset, sizeof *header);
    if (header && memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 &&
        header->e_machine == MACHINE_AMDGPU) {
      *image = (struct span){block.start + offset, block.size - offset};
      return true;
    }
  } while (page-- > 0);
  return false;
}

static struct tables find_tables(struct span image) {
  struct tables tables = {0};
  const Elf64_Ehdr *header = (const Elf64_Ehdr *)image.start;
  const Elf64_Phdr *segments = part(image, header->e_phoff, header->e_phnum * sizeof *segments);
  for (int i = 0; segments && i < header->e_phnum; i++) {
    if (segments[i].p_type != PT_DYNAMIC) continue;
    const Elf64_Dyn *entries = part(image, segments[i].p_vaddr, segments[i].p_filesz);
    for (uint64_t j = 0; entries && j < segments[i].p_filesz / sizeof *entries; j++) {
      if (entries[j].d_tag == DT_SYMTAB) tables.symbols = entries[j].d_un.d_ptr;
      if (entries[j].d_tag == DT_STRTAB) tables.strings = entries[j].d_un.d_ptr;
      if (entries[j].d_tag == DT_HASH) tables.hash = entries[j].d_un.d_ptr;
    }
  }
  return tables;
}

static uint64_t symbol_count(struct span image, struct tables tables) {
  const uint32_t *hash = tables.hash ? part(image, tables.hash, 2 * sizeof *hash) : NULL;
  if (hash) return hash[1];
  /* Only the old hash table gives the count. Linkers put the strings after the symbols. */
  return tables.strings > tables.symbols ? (tables.strings - tables.symbols) / sizeof(Elf64_Sym)
                                         : 0;
}

static bool read_name(struct span image, uint64_t offset, struct span *name) {
  if (offset >= image.size) return false;
  char *text = image.start + offset;
  size_t length = strnlen(text, image.size - offset);
  size_t suffix = strlen(SUFFIX);
  if (length < suffix || memcmp(text + length - suffix, SUFFIX, suffix) != 0) return false;
  *name = (struct span){text, length - suffix};
  return true;
}

bool symbols_kernel_name(uint64_t descriptor, struct span *name) {
  const char *inside = memory_view(descriptor, 1);
  struct span image;
  if (!inside || !find_image(memory_around(descriptor), inside, &image)) return false;
  struct tables tables = find_tables(image);
  uint64_t count = symbol_count(image, tables);
  const Elf64_Sym *symbols = part(image, tables.symbols, count * sizeof *symbols);
  for (uint64_t i = 0; symbols && i < count; i++) {
    if (symbols[i].st_value == (uint64_t)(inside - image.start) &&
        read_name(image, tables.strings + symbols[i].st_name, name)) {
      return true;
    }
  }
  *name = (struct span){image.start, 0};
  return true;
}
