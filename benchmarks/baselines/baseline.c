// The C baselines, on HIP or the CUDA driver, in a plain process with no namespace.
// Usage: baseline CASE LIBRARY CODE_OBJECT. Prints the median nanoseconds per operation, or for
// the case requests-THREADS the requests a second.
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// As in Work.java.
enum { BATCH = 1000, THREADS = 8, N = 256, MEBIBYTE = 1 << 20 };
enum { NON_BLOCKING = 1, MOST_THREADS = 64 };
#ifdef BRIEF
enum { COPY_BYTES = MEBIBYTE, SAMPLES = 1 };
static const double WARM_UP_NS = 1e6, SAMPLE_NS = 1e6;
#else
enum { COPY_BYTES = 256 * MEBIBYTE, SAMPLES = 5 };
static const double WARM_UP_NS = 3e8, SAMPLE_NS = 2e8;
#endif

typedef unsigned u;
static void *library, *context, *kernel, *device, *host;
static bool amd;
static int (*launch)(void *, u, u, u, u, u, u, u, void *, void **, void **);
static int (*synchronize)(void *);
static int (*count_devices)(int *);
static int (*to_device)(void *, void *, size_t, void *);
static int (*to_host)(void *, void *, size_t, void *);
static _Thread_local void *stream, *x, *y;

static void check(int status, const char *what) {
  if (status) {
    (void)fprintf(stderr, "%s failed: %d\n", what, status);
    exit(1);
  }
}

static void *find(const char *hip, const char *cuda) {
  void *function = dlsym(library, amd ? hip : cuda);
  check(!function, amd ? hip : cuda);
  return function;
}

#define CALL(hip, cuda, ...) check(((int (*)())find(hip, cuda))(__VA_ARGS__), hip)

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static void prepare_thread(void) {
  if (!amd) CALL("", "cuCtxSetCurrent", context);
  CALL("hipStreamCreateWithFlags", "cuStreamCreate", &stream, NON_BLOCKING);
  CALL("hipMalloc", "cuMemAlloc_v2", &x, N * sizeof(float));
  CALL("hipMalloc", "cuMemAlloc_v2", &y, N * sizeof(float));
}

static void prepare(const char *file) {
  static char code[1 << 20];
  FILE *in = fopen(file, "rb");
  check(!in || !fread(code, 1, sizeof code, in) || fclose(in), file);
  CALL("hipInit", "cuInit", 0);
  if (!amd) CALL("", "cuDevicePrimaryCtxRetain", &context, 0);
  prepare_thread();
  void *module = NULL;
  CALL("hipModuleLoadData", "cuModuleLoadData", &module, code);
  CALL("hipModuleGetFunction", "cuModuleGetFunction", &kernel, module, "saxpy");
  launch = find("hipModuleLaunchKernel", "cuLaunchKernel");
  synchronize = find("hipStreamSynchronize", "cuStreamSynchronize");
  count_devices = find("hipGetDeviceCount", "cuDeviceGetCount");
  to_device = find("hipMemcpyHtoDAsync", "cuMemcpyHtoDAsync_v2");
  to_host = find("hipMemcpyDtoHAsync", "cuMemcpyDtoHAsync_v2");
}

// Each of these returns how many operations it did.
static int calls(void) {
  int count;
  for (int i = 0; i < BATCH; i++) check(count_devices(&count), "count");
  return BATCH;
}

static int launches(void) {
  int n = N;
  float a = 2;
  void *arguments[] = {&n, &a, &x, &y};
  for (int i = 0; i < BATCH; i++) {
    check(launch(kernel, 1, 1, 1, N, 1, 1, 0, stream, arguments, NULL), "launch");
  }
  check(synchronize(stream), "synchronize");
  return BATCH;
}

static int upload(void) {
  check(to_device(device, host, COPY_BYTES, stream) || synchronize(stream), "upload");
  return 1;
}

static int download(void) {
  check(to_host(host, device, COPY_BYTES, stream) || synchronize(stream), "download");
  return 1;
}

static double sample(int (*work)(void), double span) {
  double start = now();
  double operations = 0;
  while (now() - start < span) operations += work();
  return (now() - start) / operations;
}

static int by_value(const void *left, const void *right) {
  return (*(const double *)left > *(const double *)right) -
         (*(const double *)left < *(const double *)right);
}

static double median(int (*work)(void)) {
  double samples[SAMPLES];
  sample(work, WARM_UP_NS);
  for (int i = 0; i < SAMPLES; i++) samples[i] = sample(work, SAMPLE_NS);
  qsort(samples, SAMPLES, sizeof *samples, by_value);
  return samples[SAMPLES / 2];
}

static pthread_barrier_t ready;

static void *launch_thread(void *result) {
  prepare_thread();
  pthread_barrier_wait(&ready);
  *(double *)result = median(launches);
  sample(launches, SAMPLE_NS);  // The others' last samples still meet full contention.
  return NULL;
}

// The time per launch of all threads together.
static double threaded(void) {
  pthread_t threads[THREADS];
  double each[THREADS];
  double rate = 0;
  pthread_barrier_init(&ready, NULL, THREADS);
  for (int i = 0; i < THREADS; i++) {
    check(pthread_create(&threads[i], NULL, launch_thread, &each[i]), "pthread_create");
  }
  for (int i = 0; i < THREADS; i++) {
    pthread_join(threads[i], NULL);
    rate += 1 / each[i];
  }
  return 1 / rate;
}

static atomic_long served;
static atomic_bool stop;

// As Throughput.java does, but with nothing shared and nothing allocated for a request.
static void *serve(void *unused) {
  float *pinned;
  float ones[N];
  float result[N];
  int n = N;
  float a = 2;
  float expected = getenv("ROCM_SIMULATOR_ROOT") ? 1 : 3;  // The simulator runs no kernel.
  void *arguments[] = {&n, &a, &x, &x};
  prepare_thread();
  CALL("hipHostMalloc", "cuMemHostAlloc", &pinned, sizeof ones, 0);
  for (int i = 0; i < N; i++) ones[i] = 1;
  pthread_barrier_wait(&ready);
  while (!stop) {
    memcpy(pinned, ones, sizeof ones);
    check(to_device(x, pinned, sizeof ones, stream) ||
              launch(kernel, 1, 1, 1, N, 1, 1, 0, stream, arguments, NULL) ||
              to_host(pinned, x, sizeof ones, stream) || synchronize(stream),
          "request");
    memcpy(result, pinned, sizeof ones);
    check(result[N - 1] != expected, "the result");
    served++;
  }
  return unused;
}

static double requests(long count) {
  pthread_t threads[MOST_THREADS];
  check(count < 1 || count > MOST_THREADS, "the number of threads");
  pthread_barrier_init(&ready, NULL, count + 1);
  for (int i = 0; i < count; i++) {
    check(pthread_create(&threads[i], NULL, serve, NULL), "pthread_create");
  }
  pthread_barrier_wait(&ready);
  nanosleep(&(struct timespec){.tv_nsec = (long)WARM_UP_NS}, NULL);
  double start = now();
  long before = served;
  nanosleep(&(struct timespec){.tv_sec = 1}, NULL);
  double rate = (double)(served - before) * 1e9 / (now() - start);
  stop = true;
  for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
  return rate;
}

static double copy(const char *name) {
  CALL("hipMalloc", "cuMemAlloc_v2", &device, (size_t)COPY_BYTES);
  if (strstr(name, "pinned")) {
    CALL("hipHostMalloc", "cuMemHostAlloc", &host, (size_t)COPY_BYTES, 0);
  } else {
    host = malloc(COPY_BYTES);
  }
  check(!host, "malloc");
  memset(host, 1, COPY_BYTES);
  return median(strstr(name, "upload") ? upload : download);
}

static void list_devices(void) {
  static char properties[4096];
  int count = 0;
  CALL("hipGetDeviceCount", "", &count);
  for (int i = 0; i < count; i++) CALL("hipGetDeviceProperties", "", properties, i);
}

static void open_runtime(const char *path, int scope) {
  amd = strstr(path, "amdhip");
  library = dlopen(path, RTLD_NOW | scope);
  check(!library, path);
}

// Built as a library, this file also takes turns with Java on one thread of one process.
void baseline_prepare(const char *runtime, const char *code) {
  open_runtime(runtime, RTLD_LOCAL);
  prepare(code);
}

void baseline_launches(int batches) {
  while (batches--) launches();
}

void baseline_calls(int batches) {
  while (batches--) calls();
}

// What a service does besides launching, as in Service.java. Each does its work `count` times.
static int (*allocate)(void **, size_t);
static int (*release)(void *);
static int (*fill)(void *, u, size_t, void *);
static int (*record)(void *, void *);
static void *event;

void baseline_prepare_service(void) {
  allocate = find("hipMalloc", "cuMemAlloc_v2");
  release = find("hipFree", "cuMemFree_v2");
  fill = find("hipMemsetD32Async", "cuMemsetD32Async");
  record = find("hipEventRecord", "cuEventRecord");
  CALL("hipEventCreateWithFlags", "cuEventCreate", &event, 0);
  check(allocate(&device, MEBIBYTE), "allocate");
  host = malloc(MEBIBYTE);
  check(!host, "malloc");
  memset(host, 1, MEBIBYTE);
}

static void launch_on(void *data) {
  int n = N;
  float a = 2;
  void *arguments[] = {&n, &a, &x, &data};
  check(launch(kernel, 1, 1, 1, N, 1, 1, 0, stream, arguments, NULL), "launch");
}

void baseline_wait(int count) {
  while (count--) {
    launch_on(y);
    check(synchronize(stream), "synchronize");
  }
}

void baseline_allocate(int count) {
  void *data;
  while (count--) check(allocate(&data, N * sizeof(float)) || release(data), "allocate");
}

void baseline_request(int count) {
  void *data;
  size_t bytes = N * sizeof(float);
  while (count--) {
    check(allocate(&data, bytes) || to_device(data, host, bytes, stream), "upload");
    launch_on(data);
    check(to_host(host, data, bytes, stream) || synchronize(stream) || release(data), "download");
  }
}

static void uploads(int count, size_t bytes) {
  while (count--) check(to_device(device, host, bytes, stream) || synchronize(stream), "upload");
}

void baseline_upload_1k(int count) { uploads(count, N * sizeof(float)); }

void baseline_upload_1m(int count) { uploads(count, MEBIBYTE); }

void baseline_fill(int count) {
  while (count--) check(fill(y, 0, N, stream), "fill");
  check(synchronize(stream), "synchronize");
}

void baseline_record(int count) {
  while (count--) check(record(event, stream), "record");
  check(synchronize(stream), "synchronize");
}

int main(int argc, char **argv) {
  check(argc != 4, "usage: baseline CASE LIBRARY CODE_OBJECT; parsing");
  const char *name = argv[1];
  double start = now();
  // Global, as if it were linked in. A preloaded simulator could not find HSA otherwise.
  open_runtime(argv[2], RTLD_GLOBAL);
  double result;
  if (strcmp(name, "devices") == 0) {
    list_devices();
    result = now() - start;
  } else if (strncmp(name, "requests-", strlen("requests-")) == 0) {
    prepare(argv[3]);
    result = requests(strtol(name + strlen("requests-"), NULL, 10));
  } else {
    prepare(argv[3]);
    result = strcmp(name, "call") == 0      ? median(calls)
             : strcmp(name, "launch") == 0  ? median(launches)
             : strcmp(name, "threads") == 0 ? threaded()
                                            : copy(name);
  }
  printf("%f\n", result);
  return 0;
}
