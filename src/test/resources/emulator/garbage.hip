// Uses of values that a card would not have, and overruns that stay in memory which the GPU has.
#define KERNEL extern "C" __global__ void
#if defined(__GFX9__) || defined(__GFX10__)
#define LOAD "global_load_dword"
#define READ "ds_read_b32"
#else
#define LOAD "global_load_b32"
#define READ "ds_load_b32"
#endif
#ifdef __GFX12__
#define LOADS(n) "s_wait_loadcnt " #n
#define LDS(n) "s_wait_dscnt " #n
#define SCALARS(n) "s_wait_kmcnt " #n
#else
#define LOADS(n) "s_waitcnt vmcnt(" #n ")"
#define LDS(n) "s_waitcnt lgkmcnt(" #n ")"
#define SCALARS(n) "s_waitcnt lgkmcnt(" #n ")"
#endif

// Two loads, a wait that leaves so many outstanding, and a use of the first.
#define TWO(name, first, second, wait, kind, address)                                        \
  KERNEL name(int *p) {                                                                      \
    __shared__ int shared[1];                                                                \
    shared[0] = p[0];                                                                        \
    int a, b, c;                                                                             \
    asm volatile(LOADS(0) "\n" LDS(0) "\n" SCALARS(0) "\n" first "\n" second "\n" wait       \
                 "\n v_mov_b32 %2, %0\n" LOADS(0) "\n" LDS(0) "\n" SCALARS(0)                \
                 : "=&" kind(a), "=&" kind(b), "=&v"(c)                                      \
                 : kind(address), "v"(shared)                                                \
                 : "memory");                                                                \
    p[1] = c;                                                                                \
  }
#define GLOBAL(name, n) TWO(name, LOAD " %0, %3, off", LOAD " %1, %3, off", LOADS(n), "v", p)
#define SHARED(name, n) TWO(name, READ " %0, %3", READ " %1, %3", LDS(n), "v", 0)
#define SCALAR(name, n) TWO(name, "s_load_dword %0, %3, 0", "s_load_dword %1, %3, 0", SCALARS(n), "s", p)
GLOBAL(global_waited, 1)
GLOBAL(global_early, 2)
SHARED(lds_waited, 1)
SHARED(lds_early, 2)
SCALAR(scalar_waited, 0)
SCALAR(scalar_early, 1)

#ifdef __gfx942__
#define PRODUCT(name, pause)                                                                  \
  KERNEL name(float *p) {                                                                     \
    asm volatile("v_mfma_f32_16x16x4_f32 v[8:11], %1, %1, 0\n s_nop " #pause "\n v_mov_b32 %0, v8" \
                 : "=v"(p[threadIdx.x]) : "v"(1.0f) : "v8", "v9", "v10", "v11");              \
  }
PRODUCT(product_waited, 9)
PRODUCT(product_early, 8)
#endif

KERNEL unwritten_register(int *p, int use) {
  int v;
  asm volatile("v_mov_b32 %0, v20\n v_lshlrev_b32 %0, 1, %0" : "=v"(v)::"v20");
  p[threadIdx.x] = use ? v : 1;
}

KERNEL unwritten_scalar(int *p) { asm volatile("v_mov_b32 %0, s40" : "=v"(*p)::"s40"); }

KERNEL unreserved_register() { asm volatile("v_mov_b32 v200, 1"); }

KERNEL fill(int *p, int n) {
  if (threadIdx.x < n) p[threadIdx.x] = 1;
}

KERNEL add_if(const int *in, int *out, int n) {
  int value = ((const volatile int *)in)[threadIdx.x];
  out[threadIdx.x] = threadIdx.x < n ? value + 1 : 0;
}

KERNEL count(int *p) { atomicAdd(p, 1); }

KERNEL gather(const int *index, const int *in, int *out) { *out = in[*index]; }

KERNEL sum_bytes(char *p, int written, int read, int *out) {
  for (int i = 0; i < written; i++) ((volatile char *)p)[i] = 1;
  for (int i = 0; i < read; i++) *out += ((volatile char *)p)[i];
}

KERNEL local_array(int written, int read, int *out) {
  volatile int local[40];
  for (int i = 0; i < written; i++) local[i] = i;
  *out = local[read];
}

struct alignas(16) Padded {
  char tag;
  double value;
};

KERNEL make_padded(Padded *p) { p->tag = 1, p->value = 2; }

KERNEL copy_padded(const uint4 *from, uint4 *to) { *to = *from; }

KERNEL copy_at(const int *from, long i, int *to, long j) { to[j + threadIdx.x] = from[i + threadIdx.x]; }

KERNEL either(int *a, int *b) {
  if (threadIdx.x & 1) a = b;
  a[threadIdx.x] = 1;
}

KERNEL through_table(int *slice, int **table) { (*table)[threadIdx.x] = *slice + 1; }

KERNEL add_float(float *p) { unsafeAtomicAdd(p, 1); }

KERNEL shuffle(int *p, unsigned long long mask) { p[threadIdx.x] = __shfl_sync(mask, (int)threadIdx.x, 0); }
