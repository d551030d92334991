// Races in global memory, and sound ways to share it. Tests find lines by the comments "at:".
#define KERNEL extern "C" __global__ void
#define LOAD(p) __hip_atomic_load(p, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT)
#define STORE(p, v) __hip_atomic_store(p, v, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT)

KERNEL lost_update(int *total) {
  if (threadIdx.x) return;
  int old = *total;  // at: lost read
  *total = old + 1;  // at: lost write
}

KERNEL neighbour(int *p, int *out, int barrier) {
  p[threadIdx.x] = threadIdx.x + 1;
  if (barrier) __syncthreads();
  out[threadIdx.x] = p[threadIdx.x ^ 64];
}

KERNEL by_lanes(int *p, int step) { *p = step * threadIdx.x + 5; }

// Blocks take turns byte by byte, or all take the same bytes.
KERNEL bytes(char *p, int apart) { p[gridDim.x * threadIdx.x + apart * blockIdx.x] = blockIdx.x + 1; }

KERNEL reset_while_counting(int *total) {
  if (!blockIdx.x && !threadIdx.x) *total = 0;
  atomicAdd(total, 1);
}

KERNEL read_while_counting(int *total, int *out) {
  out[blockIdx.x] = *total;
  if (!threadIdx.x) atomicAdd(total, 1);
}

// The one that comes last sums the others' parts, and resets the ticket.
KERNEL last_block(int *parts, unsigned *ticket, int *total) {
  __shared__ bool last;
  if (!threadIdx.x) {
    parts[blockIdx.x] = blockIdx.x + 1;
    __threadfence();
    last = atomicAdd(ticket, 1) == gridDim.x - 1;
  }
  __syncthreads();
  for (int i = threadIdx.x; last && i < gridDim.x; i += blockDim.x) atomicAdd(total, parts[i]);
  if (last && !threadIdx.x) *ticket = 0;
}

KERNEL last_block_unfenced(int *parts, unsigned *ticket, int *total) {
  if (threadIdx.x) return;
  parts[blockIdx.x] = blockIdx.x + 1;
  if (atomicAdd(ticket, 1) == gridDim.x - 1) *total = parts[0] + parts[1];
}

KERNEL locked(int *lock, int *total) {
  if (threadIdx.x % 64) return;
  while (atomicCAS(lock, 0, 1)) {}
  __threadfence();
  *total += 1;
  STORE(lock, 0);
}

// Each block adds to what the one before it has published, and then overwrites that one's input.
KERNEL look_back(int *values, int *sums, int *flags) {
  int b = blockIdx.x;
  if (threadIdx.x) return;
  int sum = values[b];
  if (b) {
    while (!LOAD(flags + b - 1)) {}
    sum += sums[b - 1] + (b > 1 ? sums[0] - 1 : 0);
    values[b - 1] = -1;
  }
  sums[b] = sum;
  STORE(flags + b, 1);
}

// Blocks only add to the counter, and the first waits for them all.
KERNEL count_then_read(int *parts, int *counter, int *total) {
  if (threadIdx.x) return;
  parts[blockIdx.x] = 1;
  __threadfence();
  atomicAdd(counter, 1);
  while (!blockIdx.x && LOAD(counter) < gridDim.x) {}
  for (int i = 0; !blockIdx.x && i < gridDim.x; i++) *total += parts[i];
}

// As rocBLAS's trsv has it: the flag is plain, but each look at it comes after a fence.
KERNEL in_turn(int *done, int *total) {
  if (threadIdx.x) return;
  while (*done < (int)blockIdx.x - 1) __threadfence();
  *total += 1;
  __threadfence();
  *done += 1;
}

// Blocks write and read 16 bytes that must stay together, with the instructions of rocPRIM's atomics.
#if defined(__gfx942__)
#define STORE_AND_LOAD "global_store_dwordx4 %1, %2, off sc1\n global_load_dwordx4 %0, %1, off sc1\n s_waitcnt vmcnt(0)"
#elif defined(__GFX12__)
#define STORE_AND_LOAD "global_store_b128 %1, %2, off scope:SCOPE_DEV\n global_load_b128 %0, %1, off scope:SCOPE_DEV\n s_wait_loadcnt 0"
#else
#define STORE_AND_LOAD "global_store_dwordx4 %1, %2, off\n global_load_dwordx4 %0, %1, off glc\n s_waitcnt vmcnt(0)"
#endif
KERNEL wide_atomics(int *cells, int stride, int *torn) {
  using Quad = int __attribute__((ext_vector_type(4)));
  for (int i = 0; i < 10000; i++) {
    Quad mine = i + (int)blockIdx.x, seen;
    asm volatile(STORE_AND_LOAD : "=&v"(seen) : "v"(cells + stride * threadIdx.x), "v"(mine));
    if (seen.x != seen.w) atomicAdd(torn, 1);
  }
}

KERNEL same_table(int *table, int *out) {
  table[threadIdx.x] = 3 * threadIdx.x + 1;
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = table[threadIdx.x ^ 64];
}

// The loop starts from a plain read.
KERNEL multiply(int *product) {
  if (threadIdx.x % 64) return;
  int old = *product;
  for (int guess = ~old; guess != old;) guess = old, old = atomicCAS(product, guess, 2 * guess);
}

// As rocSPARSE has it: the first look is outside the loop, which sleeps for longer each time.
template <typename T> __device__ void await(T *flag) {
  int done = __hip_atomic_load(flag, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
  for (int times = 0; !done; times += times < 50) {
    for (int i = 0; i < times; i++) __builtin_amdgcn_s_sleep(1);
    done = __hip_atomic_load(flag, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
  }
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

KERNEL flag_in_block(int *global_flag, int *data, int writer, int in_lds) {
  __shared__ int flag;
  if (!threadIdx.x) flag = 0;
  __syncthreads();
  if (threadIdx.x == writer) {
    data[0] = 7;
    if (in_lds) __hip_atomic_store(&flag, 1, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_WORKGROUP);
    else __hip_atomic_store(global_flag, 1, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_WORKGROUP);
  } else if (threadIdx.x == (writer ^ 64)) {
    if (in_lds) await(&flag);
    else await(global_flag);
    data[1] = data[0];
  }
}

// Every word of a line comes from another wave.
KERNEL transpose(const int *in, int *out, int side) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  out[x * side + blockIdx.y] = in[blockIdx.y * side + x];
}

KERNEL transpose_tiles(const int *in, int *out, int side, int pitch) {
  extern __shared__ int tile[];
  int x = threadIdx.x, y = threadIdx.y, left = 32 * blockIdx.x, top = 32 * blockIdx.y;
  tile[y * pitch + x] = in[(top + y) * side + left + x];
  __syncthreads();
  int value = tile[x * pitch + y];  // at: column
  out[(left + y) * side + top + x] = value;
}

KERNEL twice(int *p, int n) {
  if (threadIdx.x < n) p[threadIdx.x] *= 2;  // at: twice
}
