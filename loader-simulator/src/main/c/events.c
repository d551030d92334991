/* The driver's events, on which the runtime sleeps until a signal changes. */
#include <errno.h>
#include <pthread.h>
#include <time.h>

#include "simulator.h"

struct event {
  bool live, set, auto_reset, is_signal;
  unsigned waiters;
  uint64_t age;
  uint64_t told_age; /* the one that the last wait gave back, and to which thread */
  pthread_t told;
  uint64_t last_set; /* on the `sets` count: every waiter wakes, not just the one that resets it */
};

/* The runtime looks at its signals again after a timeout, so a bound on each wait makes up for a
 * wake-up that another thread took just before the wait began. */
enum { LONGEST_WAIT_MS = 50 };

static struct event events[KFD_EVENT_LIMIT];
static uint64_t sets;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed;
static pthread_once_t once = PTHREAD_ONCE_INIT;

static void use_monotonic_clock(void) {
  pthread_condattr_t attributes;
  pthread_condattr_init(&attributes);
  pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
  pthread_cond_init(&changed, &attributes);
  pthread_condattr_destroy(&attributes);
}

int events_create(struct kfd_create_event *request) {
  pthread_once(&once, use_monotonic_clock);
  pthread_mutex_lock(&lock);
  uint32_t id = 1; /* a signal without an event has id 0 */
  while (id < KFD_EVENT_LIMIT && (events[id].live || events[id].waiters)) id++;
  if (id < KFD_EVENT_LIMIT) {
    events[id] = (struct event){.live = true,
                                .auto_reset = request->auto_reset,
                                .is_signal = request->event_type == KFD_EVENT_SIGNAL,
                                .age = 1};
  }
  pthread_mutex_unlock(&lock);
  if (id == KFD_EVENT_LIMIT) return ENOMEM;
  request->event_id = request->event_slot_index = request->event_trigger_data = id;
  return 0;
}

enum change { SET, RESET, DESTROY };

static int apply(uint32_t id, enum change change) {
  if (id >= KFD_EVENT_LIMIT) return EINVAL;
  struct event *event = &events[id];
  pthread_mutex_lock(&lock);
  bool live = event->live;
  bool wake = live && change == SET && event->waiters;
  if (live) {
    event->set = change == SET;
    event->live = change != DESTROY;
    if (change == SET) event->last_set = ++sets;
    event->age += change == SET;
  }
  pthread_mutex_unlock(&lock);
  if (wake) pthread_cond_broadcast(&changed);
  return live ? 0 : EINVAL;
}

int events_destroy(uint32_t id) { return apply(id, DESTROY); }

int events_set(uint32_t id) { return apply(id, SET); }

int events_reset(uint32_t id) { return apply(id, RESET); }

/* The age at which the caller last saw a signal's event, or 0 if it does not keep ages. */
static uint64_t known_age(const struct kfd_awaited_event *awaited) {
  return events[awaited->event_id].is_signal ? awaited->exception_data[0] : 0;
}

/* With two handlers on one signal, ROCm 7 forgets the ages that it is told, and would spin. */
static bool has_news(const struct event *event, uint64_t age) {
  bool was_told = event->told_age == event->age && pthread_equal(event->told, pthread_self());
  return age && age != event->age && !was_told;
}

static bool satisfied(const struct kfd_wait_events *request, uint64_t since) {
  const struct kfd_awaited_event *awaited = POINTER(request->events_ptr);
  uint32_t ready = 0;
  for (uint32_t i = 0; i < request->num_events; i++) {
    const struct event *event = &events[awaited[i].event_id];
    ready += event->set || event->last_set > since || has_news(event, known_age(&awaited[i]));
  }
  return ready >= (request->wait_for_all ? request->num_events : 1);
}

int events_wait(struct kfd_wait_events *request) {
  struct kfd_awaited_event *awaited = POINTER(request->events_ptr);
  for (uint32_t i = 0; i < request->num_events; i++) {
    if (awaited[i].event_id >= KFD_EVENT_LIMIT) return EINVAL;
  }
  uint64_t ms = request->timeout < LONGEST_WAIT_MS ? request->timeout : LONGEST_WAIT_MS;
  uint64_t end = clock_now_ns() + ms * 1000000;
  struct timespec deadline = {(time_t)(end / 1000000000), (long)(end % 1000000000)};

  pthread_once(&once, use_monotonic_clock);
  pthread_mutex_lock(&lock);
  uint64_t since = sets;
  for (uint32_t i = 0; i < request->num_events; i++) events[awaited[i].event_id].waiters++;
  bool done = satisfied(request, since);
  while (!done && pthread_cond_timedwait(&changed, &lock, &deadline) == 0) {
    done = satisfied(request, since);
  }
  for (uint32_t i = 0; i < request->num_events; i++) {
    struct event *event = &events[awaited[i].event_id];
    event->waiters--;
    if (done && event->auto_reset) event->set = false;
    if (done && known_age(&awaited[i])) {
      awaited[i].exception_data[0] = event->told_age = event->age;
      event->told = pthread_self();
    }
  }
  pthread_mutex_unlock(&lock);
  request->wait_result = done ? KFD_WAIT_COMPLETE : KFD_WAIT_TIMEOUT;
  return 0;
}
