// A lock and a condition, on Linux and Windows. In both, all zeroes is the initial state.
#ifndef ROCM_LOADER_MONITOR_H
#define ROCM_LOADER_MONITOR_H

#include <stdbool.h>

#ifdef _WIN32
#include <windows.h>

typedef SRWLOCK mutex;
typedef CONDITION_VARIABLE condition;

static inline void acquire(mutex *lock) { AcquireSRWLockExclusive(lock); }
static inline void release(mutex *lock) { ReleaseSRWLockExclusive(lock); }
static inline void wake_all(condition *event) { WakeAllConditionVariable(event); }

static inline bool await(condition *event, mutex *lock, int timeout_ms) {
  return SleepConditionVariableSRW(event, lock, timeout_ms < 0 ? INFINITE : (DWORD)timeout_ms, 0);
}
#else
#include <pthread.h>
#include <time.h>

typedef pthread_mutex_t mutex;
typedef pthread_cond_t condition;

static inline void acquire(mutex *lock) { pthread_mutex_lock(lock); }
static inline void release(mutex *lock) { pthread_mutex_unlock(lock); }
static inline void wake_all(condition *event) { pthread_cond_broadcast(event); }

// Returns false when the time is up. A negative timeout never is.
static inline bool await(condition *event, mutex *lock, int timeout_ms) {
  if (timeout_ms < 0) return pthread_cond_wait(event, lock) == 0;
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  long nanoseconds = deadline.tv_nsec + timeout_ms * 1000000L;
  deadline.tv_sec += nanoseconds / 1000000000;
  deadline.tv_nsec = nanoseconds % 1000000000;
  return pthread_cond_timedwait(event, lock, &deadline) == 0;
}
#endif

#endif
