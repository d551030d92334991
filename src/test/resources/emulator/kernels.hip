#define KERNEL extern "C" __global__ void

KERNEL store(int *to, long index, int value) { to[index + threadIdx.x] = value; }

KERNEL load(const int *from, int *to) { *to = *from; }

KERNEL wait_for(volatile int *flag, int *seen) {
  while (!*flag) {}
  *seen = *flag;
}

KERNEL store_to_lds(int index, int *out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = 1;
  tile[index] = 2;
  __syncthreads();
  *out = tile[out[1]];
}

__device__ __attribute__((noinline)) int descend(int depth) {
  volatile int kept = depth;
  return depth == 0 ? 0 : descend(depth - 1) + kept;
}

KERNEL recurse(int depth, int *out) { *out = descend(depth); }

KERNEL call(long address) { ((void (*)())address)(); }

KERNEL trap() { __builtin_trap(); }

KERNEL misaligned(char *bytes) { atomicAdd((int *)(bytes + 1), 1); }

KERNEL unknown_instruction(int run, int *out) {
  *out = 1;
  if (run) asm volatile("s_sethalt 1");
  out[1] = 2;
}

KERNEL unknown_modifier() {
#ifdef __GFX9__
  asm volatile("v_mad_u64_u32 v[0:1], vcc, v0, v0, 0 clamp" ::: "v0", "v1", "vcc");
#else
  asm volatile("v_mad_u64_u32 v[0:1], null, v0, v0, 0 clamp" ::: "v0", "v1");
#endif
}

// Where it is skipped, the disassembler must not be able to harm the code around it.
KERNEL no_instruction(int run, int *out) {
  *out = 1;
  if (run) asm volatile(".long 0xffffffff, 0xffffffff");
  out[1] = 2;
}

KERNEL allocate(int *out) {
  int *own = (int *)malloc(sizeof(int) * 4);
  own[3] = threadIdx.x * 3;
  out[threadIdx.x] = *(volatile int *)&own[3];
  free(own);
}
