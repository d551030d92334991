// Looks symbols up, and decides which of them get a guard.
#include <dlfcn.h>
#include <link.h>

#include "private.h"
#include "shim.h"

#pragma weak dladdr1

static bool in_code_segment(const ElfW(Ehdr) * file, const char *address) {
  const ElfW(Phdr) *segments = (const void *)((const char *)file + file->e_phoff);
  for (int i = 0; i < file->e_phnum; i++) {
    ElfW(Addr) offset = (ElfW(Addr))(address - (const char *)file) - segments[i].p_vaddr;
    if (segments[i].p_type == PT_LOAD && offset < segments[i].p_memsz) {
      return segments[i].p_flags & PF_X;
    }
  }
  return false;
}

static bool is_function(void *address) {
  Dl_info info;
  const ElfW(Sym) *symbol = NULL;
  // Thread-local data lies in no object.
  if (!dladdr1 || !dladdr1(address, &info, (void **)&symbol, RTLD_DL_SYMENT)) return false;
  // Constants may share a segment with code, and what an IFUNC picks has no symbol: ask both.
  if (symbol && ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT) return false;
  return in_code_segment(info.dli_fbase, address);
}

void *rocm_loader_symbol(void *library, const char *name, int kind) {
  guard_prepare_thread();  // An IFUNC resolver may run.
  void *address = dlsym(library, name);
  if (!address) return NULL;
  // dlsym on a handle ignores interposers: it would skip a tracer, or give the wrong `free`.
  void *interposed = namespace_interposer(name, address);
  if (interposed) address = interposed;
  if (kind != ROCM_LOADER_FUNCTION && !is_function(address)) return address;
  return guard_for(address, kind == ROCM_LOADER_ANY_WITH_ERRNO);
}
