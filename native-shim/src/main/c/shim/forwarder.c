// A library for the host's namespace that stands for one in the runtime's. ld.so satisfies a need
// by soname, so whatever is loaded later shares our copy. It has the original's tables of symbols
// and versions, and no code: each symbol is absolute, and is the address of a guard.
#include <dlfcn.h>
#include <link.h>
#include <string.h>

#include "private.h"
#include "shim.h"

enum { SYMBOLS, STRINGS, HASH, VERSIONS, DEFINITIONS, TABLES };

struct table {
  Elf64_Sxword tag;
  const char *start;
  size_t size;
};

static const Elf64_Dyn *entry_of(const struct link_map *object, Elf64_Sxword tag) {
  for (const Elf64_Dyn *entry = object->l_ld; entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag == tag) return entry;
  }
  return NULL;
}

static struct table table_of(const struct link_map *object, Elf64_Sxword tag) {
  const Elf64_Dyn *entry = entry_of(object, tag);
  if (!entry) return (struct table){0};
  // ld.so has relocated some of these entries, and not others.
  Elf64_Addr address = entry->d_un.d_ptr;
  return (struct table){
      tag, (const char *)(address < object->l_addr ? object->l_addr + address : address), 0};
}

// Sets the table's size, and gives the number of symbols.
static size_t measure_hash(struct table *hash) {
  const Elf64_Word *words = (const Elf64_Word *)hash->start;
  if (hash->tag == DT_HASH) {
    hash->size = (2 + (size_t)words[0] + words[1]) * sizeof *words;
    return words[1];
  }
  const Elf64_Word *buckets = words + 4 + 2 * (size_t)words[2];
  const Elf64_Word *chains = buckets + words[0];
  size_t count = 0;
  for (size_t i = 0; i < words[0]; i++) count = buckets[i] > count ? buckets[i] : count;
  if (count < words[1]) {
    count = words[1];
  } else {
    while (!(chains[count++ - words[1]] & 1)) {
    }
  }
  hash->size = (size_t)((const char *)(chains + count - words[1]) - hash->start);
  return count;
}

static size_t size_of_definitions(const char *start) {
  size_t size = 0;
  for (size_t at = 0, next = 1; next; at += next) {
    const Elf64_Verdef *version = (const Elf64_Verdef *)(start + at);
    size_t end = at + version->vd_aux + version->vd_cnt * sizeof(Elf64_Verdaux);
    size = end > size ? end : size;
    size = at + sizeof *version > size ? at + sizeof *version : size;
    next = version->vd_next;
  }
  return size;
}

static bool redirect(Elf64_Sym *symbol, const struct link_map *object, const char *strings) {
  if (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx == SHN_ABS) return true;
  int type = ELF64_ST_TYPE(symbol->st_info);
  void *address = (void *)(object->l_addr + symbol->st_value);
  if (type == STT_FUNC) {
    void *interposed = namespace_interposer(strings + symbol->st_name, address);
    address = guard_for(interposed ? interposed : address, false);
  }
  // Neither thread-local data nor a resolver has an address to give.
  bool plain = type == STT_FUNC || type == STT_OBJECT;
  symbol->st_shndx = plain ? SHN_ABS : SHN_UNDEF;
  symbol->st_value = plain ? (Elf64_Addr)address : 0;
  return address;
}

static bool host_has(const char *soname) {
  void *library = dlopen(soname, RTLD_LAZY | RTLD_NOLOAD);
  if (library) dlclose(library);
  return library;
}

size_t rocm_loader_write_forwarder(void *out, size_t capacity, void *library) {
  struct link_map *object;
  if (!rocm_loader_is_private(library) || dlinfo(library, RTLD_DI_LINKMAP, &object)) return 0;
  struct table tables[TABLES] = {
      table_of(object, DT_SYMTAB), table_of(object, DT_STRTAB),
      table_of(object, entry_of(object, DT_GNU_HASH) ? DT_GNU_HASH : DT_HASH),
      table_of(object, entry_of(object, DT_VERDEF) ? DT_VERSYM : DT_VERDEF),
      table_of(object, DT_VERDEF)};
  const Elf64_Dyn *soname = entry_of(object, DT_SONAME);
  const Elf64_Sym *originals = (const Elf64_Sym *)tables[SYMBOLS].start;
  if (!soname || !originals || host_has(tables[STRINGS].start + soname->d_un.d_val)) return 0;

  size_t symbols = measure_hash(&tables[HASH]);
  tables[SYMBOLS].size = symbols * sizeof(Elf64_Sym);
  tables[STRINGS].size = entry_of(object, DT_STRSZ)->d_un.d_val;
  if (tables[DEFINITIONS].start) {
    tables[VERSIONS].size = symbols * sizeof(Elf64_Versym);
    tables[DEFINITIONS].size = size_of_definitions(tables[DEFINITIONS].start);
  }
  Elf64_Dyn dynamic[TABLES + 4] = {
      *soname, {DT_SYMENT, {sizeof(Elf64_Sym)}}, {DT_STRSZ, {tables[STRINGS].size}}};
  Elf64_Dyn *places = dynamic + 3;
  size_t size = sizeof(struct image_head) + sizeof dynamic;
  for (int i = 0; i < TABLES && tables[i].start; i++) {
    places[i] = (Elf64_Dyn){tables[i].tag, {size}};
    size += (tables[i].size + 7) & ~(size_t)7;
  }
  if (size > capacity) return size;

  struct image_head head = image_head(size, sizeof(struct image_head), sizeof dynamic, false);
  memcpy(mempcpy(out, &head, sizeof head), dynamic, sizeof dynamic);
  for (int i = 0; i < TABLES && tables[i].start; i++) {
    memcpy((char *)out + places[i].d_un.d_ptr, tables[i].start, tables[i].size);
  }
  for (size_t i = 0; i < symbols; i++) {
    Elf64_Sym symbol = originals[i];
    if (!redirect(&symbol, object, tables[STRINGS].start)) return 0;
    memcpy((char *)out + places[SYMBOLS].d_un.d_ptr + i * sizeof symbol, &symbol, sizeof symbol);
  }
  return size;
}

int rocm_loader_load_forwarder(const char *path) {
  return dlopen(path, RTLD_NOW | RTLD_NODELETE) ? 0 : -1;
}
