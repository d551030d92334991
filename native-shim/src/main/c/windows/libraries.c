// The shim's library functions on Windows. There is no namespace and no guard: each DLL binds to
// its own dependencies, so two LLVMs do not meet. Text is UTF-8 towards Java, UTF-16 towards
// Windows.
#if __has_include(<windows.h>)  // The linter may run where there are no Windows headers.
#include <string.h>
#include <windows.h>
// After windows.h, which it needs.
#include <psapi.h>

#include "../shim/shim.h"

enum { MAX_MODULES = 4096 };

static void *offered;

static int put_text(char *text, const wchar_t *value) {
  return WideCharToMultiByte(CP_UTF8, 0, value, -1, text, ROCM_LOADER_TEXT, NULL, NULL) ? 0 : -1;
}

static void put_error(char *text, DWORD error) {
  wchar_t message[1024] = L"unknown error";
  FormatMessageW(
      FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
      NULL, error, 0, message, ARRAYSIZE(message), NULL);
  put_text(text, message);
}

static void *pinned(HMODULE module) {
  DWORD flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN;
  return module && GetModuleHandleExW(flags, (const wchar_t *)module, &module) ? module : NULL;
}

int rocm_loader_has_namespaces(void) { return 0; }

int rocm_loader_is_private(void *library) {
  (void)library;
  return 0;
}

int rocm_loader_adopt(void *library) { return pinned(library) ? 0 : -1; }

void *rocm_loader_open(const char *name, int only_if_loaded, char *error_text) {
  wchar_t wide[ROCM_LOADER_TEXT];
  HMODULE module = NULL;
  // The working folder and PATH are never searched, and a failure shows no dialog.
  DWORD search = LOAD_LIBRARY_SEARCH_DEFAULT_DIRS;
  if (strchr(name, '\\')) search |= LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR;
  DWORD mode;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
  if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, name, -1, wide, ARRAYSIZE(wide))) {
    module = only_if_loaded ? GetModuleHandleW(wide) : LoadLibraryExW(wide, NULL, search);
  }
  if (!module) put_error(error_text, GetLastError());
  SetThreadErrorMode(mode, NULL);
  return pinned(module);
}

int rocm_loader_path(void *library, char *path_text) {
  wchar_t path[ROCM_LOADER_TEXT];
  return GetModuleFileNameW(library, path, ARRAYSIZE(path)) ? put_text(path_text, path) : -1;
}

void *rocm_loader_symbol(void *library, const char *name, int kind) {
  (void)kind;
  return (void *)GetProcAddress(library, name);
}

int rocm_loader_find_runtime(const char *prefix, int ask_owners, void **library) {
  HMODULE modules[MAX_MODULES];
  DWORD bytes;
  if (!K32EnumProcessModules(GetCurrentProcess(), modules, sizeof modules, &bytes)) bytes = 0;
  size_t count = (bytes < sizeof modules ? bytes : sizeof modules) / sizeof(HMODULE);
  for (size_t i = 0; ask_owners && i < count; i++) {
    void *(*get)(void) = (void *)GetProcAddress(modules[i], "mlirRocmSystemDetectGetHipHandle");
    *library = get ? get() : NULL;
    if (*library) return ROCM_LOADER_OWNER;
  }
  for (size_t i = 0; i < count; i++) {
    char name[MAX_PATH];
    if (K32GetModuleBaseNameA(GetCurrentProcess(), modules[i], name, sizeof name) &&
        _strnicmp(name, prefix, strlen(prefix)) == 0) {
      *library = modules[i];
      return ROCM_LOADER_HOST;
    }
  }
  return ROCM_LOADER_NOBODY;
}

void rocm_loader_offer_hip(void *library) { __atomic_store_n(&offered, library, __ATOMIC_RELEASE); }

void *mlirRocmSystemDetectGetHipHandle(void) { return __atomic_load_n(&offered, __ATOMIC_ACQUIRE); }
#endif
