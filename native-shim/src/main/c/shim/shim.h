// The shim's C interface.
//
// The first shim loaded in a process serves every later copy of the jars, older or newer. So a
// released function never changes: a release may only add functions, and then raises the version.
//
// A "list" is a run of NUL-terminated strings that ends with an empty one. A "text" parameter is a
// buffer of ROCM_LOADER_TEXT bytes that the function fills. The functions that set up the namespace
// are called under one process-wide lock, which Java holds; the rest are thread-safe.
#ifndef ROCM_LOADER_SHIM_H
#define ROCM_LOADER_SHIM_H

#include <stddef.h>
#include <stdint.h>

#define ROCM_LOADER_VERSION 3
#define ROCM_LOADER_TEXT 4096

// record.c
int rocm_loader_version(void);
// Copies as much of the record as fits, and returns its whole size; 0 before one is stored.
size_t rocm_loader_read_record(void *out, size_t capacity);
int rocm_loader_store_record(const void *record, size_t size);

// binding.c: points an anchor's file image at the host's libc. `variables` lists NAME=VALUE pairs
// that the namespace sees on top of the host's environment. Returns 0 on success.
int rocm_loader_bind_anchor(void *image, size_t size, const char *variables);

// root.c: writes an ELF file that needs the listed libraries. Returns its size, which may exceed
// the capacity; nothing is written then.
size_t rocm_loader_write_root(void *out, size_t capacity, const char *needed);

// forwarder.c: writes, as for the root, a library that stands for this one in the host's namespace.
// Returns 0 if that needs none, or has a library of the same soname.
size_t rocm_loader_write_forwarder(void *out, size_t capacity, void *library);
int rocm_loader_load_forwarder(const char *path);

// namespace.c
int rocm_loader_has_namespaces(void);
int rocm_loader_create_namespace(const char *root, char *error_text);
// Opens a library in the runtime's namespace: the host's, unless one was created or adopted.
void *rocm_loader_open(const char *name, int only_if_loaded, char *error_text);
int rocm_loader_path(void *library, char *path_text);

// stacks.c: call before loading a library that asks for an executable stack. Returns 0 if the
// threads will keep their guard pages. A failure is reported once.
int rocm_loader_keep_stack_guards(void);

// handover.c
enum { ROCM_LOADER_NOBODY, ROCM_LOADER_OWNER, ROCM_LOADER_HOST };
// Finds a runtime that is already in the process: the HIP of a native owner if `ask_owners`, or a
// host library whose file name starts with `prefix`. Stores its handle and says whose it is.
int rocm_loader_find_runtime(const char *prefix, int ask_owners, void **library);
// Whether the library is in a namespace other than the host's.
int rocm_loader_is_private(void *library);
int rocm_loader_adopt(void *library);
void rocm_loader_offer_hip(void *library);
void *mlirRocmSystemDetectGetHipHandle(void);

// symbols.c
enum { ROCM_LOADER_FUNCTION, ROCM_LOADER_ANY, ROCM_LOADER_ANY_WITH_ERRNO };
// A guarded pointer for a function, the plain address for data, or NULL.
void *rocm_loader_symbol(void *library, const char *name, int kind);

// calls.c
typedef uint64_t word;
// How to make a device current: hipGetDevice and hipSetDevice, or CUDA's pair for contexts.
enum {
  ROCM_LOADER_ZERO_IS_UNSET = 1,
  ROCM_LOADER_FORGETS_ERRORS = 2,
  ROCM_LOADER_RELAXES_CAPTURE = 4
};
struct rocm_loader_device {
  int (*get)(word *current);  // NULL if the device is always current.
  int (*set)(word wanted);
  word wanted;
  word flags;
  int (*forget_error)(void);  // Called after a status other than 0, if the flags say so.
  int (*exchange_capture_mode)(int *mode);  // Called around the call, if the flags say so.
};
word rocm_loader_call_on(const struct rocm_loader_device *device, void *function, word a, word b,
                         word c, word d, word e, word f, word g, word h, word i, word j, word k);
// A callback for HSA's iterate functions. `list` is a capacity, a count, then the handles.
int rocm_loader_collect(word handle, word *list);

// uncached.c: a memcpy for a target that only a device will read.
void rocm_loader_copy_uncached(char *target, const char *source, size_t size);

// any_call.c, from version 2. `kinds` has a letter for the result, then one for each argument. A
// float is the low half of its word. Returns 0, or the status of a device that did not become
// current; nothing is called then.
enum { ROCM_LOADER_WORD = 'w', ROCM_LOADER_FLOATING = 'f' };
// As many as a Java method can have.
enum { ROCM_LOADER_MAX_ARGUMENTS = 255 };
int rocm_loader_call_any(const struct rocm_loader_device *device, void *function, const char *kinds,
                         const word *values, word *result);

// hsa_errors.c: callbacks for HSA, whose last argument is zeroed memory to fill.
void rocm_loader_note_queue_error(int status, void *queue, int *error);
// Keeps the first three words of the first event that stops a GPU.
int rocm_loader_note_gpu_event(const word *event, word *copy);
// From now on, the first error of a queue of HIP's goes to the returned word, and not to HIP. NULL
// if there is no anchor.
int *rocm_loader_watch_hips_queues(void);

// disassembly.c: the first parameters are comgr's amd_comgr_create_disassembly_info
// and amd_comgr_disassemble_instruction. Returns 0 if comgr does not know the ISA.
word rocm_loader_new_disassembler(void *create, const char *isa);
enum { ROCM_LOADER_STRAIGHT_RUN, ROCM_LOADER_EVERYTHING, ROCM_LOADER_ONE_INSTRUCTION };
// Writes a line "SIZE TEXT" for each instruction, as far as they fit, and returns their length. A
// word that is no instruction has no text, or ends a straight run, as a jump does.
size_t rocm_loader_disassemble(void *disassemble, word disassembler, const char *code, size_t size,
                               int extent, char *lines, size_t capacity);
// A callback for comgr's symbolizer.
void rocm_loader_keep_text(const char *printed, char *text);

// jni.c: binds the static native methods `call` and `callOn` of a class. Returns 0 on success.
int rocm_loader_bind_jni(void *env, void *type);

// mailbox.c
struct mailbox;
struct letter;
struct mailbox *rocm_loader_new_mailbox(void);
struct letter *rocm_loader_new_letter(struct mailbox *mailbox, int wait_for_answer);
// A stream callback, for HIP and CUDA alike.
void rocm_loader_deliver(void *stream, int status, struct letter *letter);
struct letter *rocm_loader_receive(struct mailbox *mailbox, int timeout_ms, int *status);
// Ends a received letter, and lets its sender go on.
void rocm_loader_answer(struct letter *letter);
// Frees one that is not in use. The `free` that Java would find may be another allocator's.
void rocm_loader_discard(void *mailbox_or_letter);

#endif
