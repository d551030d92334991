// The namespace's first object: no code, only a list of dependencies. Those of the first object are
// the only libraries that can interpose, and the list is not known until run time.
#include <elf.h>
#include <string.h>

#include "private.h"
#include "shim.h"

#if defined(__x86_64__)
#define MACHINE EM_X86_64
#elif defined(__aarch64__)
#define MACHINE EM_AARCH64
#endif

enum { FIXED_ENTRIES = 6, LARGEST_PAGE = 65536 };

// The dynamic section follows this, and then the strings.
struct head {
  struct image_head image;
  Elf64_Sym null_symbol;
  Elf64_Word empty_hash[4];
};

struct image_head image_head(size_t size, size_t dynamic, size_t dynamic_size,
                             bool executable_stack) {
  return (struct image_head){
      .header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
                             EV_CURRENT},
                 .e_type = ET_DYN,
                 .e_machine = MACHINE,
                 .e_version = EV_CURRENT,
                 .e_phoff = offsetof(struct image_head, segments),
                 .e_ehsize = sizeof(Elf64_Ehdr),
                 .e_phentsize = sizeof(Elf64_Phdr),
                 .e_phnum = IMAGE_SEGMENTS},
      .segments = {
          {PT_LOAD, PF_R | PF_W, 0, 0, 0, size, size, LARGEST_PAGE},
          {PT_DYNAMIC, PF_R | PF_W, dynamic, dynamic, dynamic, dynamic_size, dynamic_size, 8},
          // Without this, ld.so makes every stack executable and drops the JVM's guards.
          {.p_type = PT_GNU_STACK,
           .p_flags = PF_R | PF_W | (executable_stack ? PF_X : 0),
           .p_align = 16}}};
}

static char *put_entry(char *at, Elf64_Sxword tag, Elf64_Xword value) {
  Elf64_Dyn entry = {tag, {value}};
  return mempcpy(at, &entry, sizeof entry);
}

size_t root_write(void *out, size_t capacity, const char *needed, bool executable_stack) {
  size_t count = 0;
  size_t names = 0;
  for (; needed[names]; count++) names += strlen(needed + names) + 1;
  size_t dynamic = sizeof(struct head);
  size_t dynamic_size = (count + FIXED_ENTRIES) * sizeof(Elf64_Dyn);
  size_t strings = dynamic + dynamic_size;
  size_t size = strings + 1 + names;
  if (size > capacity) return size;

  struct head head = {image_head(size, dynamic, dynamic_size, executable_stack),
                      .empty_hash = {1, 1, 0, 0}};
  char *at = mempcpy(out, &head, sizeof head);
  for (size_t name = 0; name < names; name += strlen(needed + name) + 1) {
    at = put_entry(at, DT_NEEDED, 1 + name);
  }
  at = put_entry(at, DT_HASH, offsetof(struct head, empty_hash));
  at = put_entry(at, DT_SYMTAB, offsetof(struct head, null_symbol));
  at = put_entry(at, DT_SYMENT, sizeof(Elf64_Sym));
  at = put_entry(at, DT_STRTAB, strings);
  at = put_entry(at, DT_STRSZ, 1 + names);
  at = put_entry(at, DT_NULL, 0);
  *at++ = '\0';
  memcpy(at, needed, names);
  return size;
}

size_t rocm_loader_write_root(void *out, size_t capacity, const char *needed) {
  return root_write(out, capacity, needed, false);
}
