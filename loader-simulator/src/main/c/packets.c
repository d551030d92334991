/* What a command processor does with one packet: wait, dispatch, signal. */
#include <string.h>

#include "simulator.h"

static enum aql_type type_of(const union aql_packet *packet) { return packet->header & 0xff; }

/* A signal that cannot be read counts as done, so that a fault does not also become a hang. */
static int64_t signal_value(uint64_t handle) {
  const struct aql_signal *signal = memory_view(handle, sizeof *signal);
  return signal ? __atomic_load_n(&signal->value, __ATOMIC_ACQUIRE) : 0;
}

static bool value_reached(const struct aql_barrier_value *barrier) {
  if (!barrier->signal) return true;
  int64_t have = signal_value(barrier->signal) & barrier->mask;
  int64_t want = barrier->value;
  bool by_condition[] = {have == want, have != want, have < want, have >= want};
  return by_condition[barrier->cond & 3];
}

bool packet_is_blocked(const union aql_packet *packet) {
  enum aql_type type = type_of(packet);
  if (type == AQL_VENDOR && packet->barrier_value.format == AQL_VENDOR_BARRIER_VALUE) {
    return !value_reached(&packet->barrier_value);
  }
  if (type != AQL_BARRIER_AND && type != AQL_BARRIER_OR) return false;
  bool any_pending = false;
  bool any_done = false;
  for (int i = 0; i < AQL_BARRIER_SIGNALS; i++) {
    uint64_t signal = packet->barrier.dep_signal[i];
    if (signal) *(signal_value(signal) ? &any_pending : &any_done) = true;
  }
  return any_pending && (type == AQL_BARRIER_AND || !any_done);
}

static struct span arguments_of(const struct aql_dispatch *dispatch) {
  const struct kernel_descriptor *kernel = memory_view(dispatch->kernel_object, sizeof *kernel);
  struct span arguments = {0};
  if (kernel && kernel->kernarg_size) {
    arguments.start = memory_view(dispatch->kernarg_address, kernel->kernarg_size);
    arguments.size = arguments.start ? kernel->kernarg_size : 0;
  }
  return arguments;
}

static bool is_the_runtimes(struct span name) {
  static const char PREFIX[] = "__amd_rocclr_";
  return name.size >= strlen(PREFIX) && memcmp(name.start, PREFIX, strlen(PREFIX)) == 0;
}

bool packet_execute(const struct gpu *gpu, uint64_t tick, const union aql_packet *packet) {
  const struct aql_dispatch *dispatch = &packet->dispatch;
  if (type_of(packet) != AQL_DISPATCH) return true;
  if (!memory_view(dispatch->kernel_object, sizeof(struct kernel_descriptor))) return true;
  struct span name;
  if (!symbols_kernel_name(dispatch->kernel_object, &name)) {
    blits_run_hsa(gpu, tick, dispatch);
    return true;
  }
  return is_the_runtimes(name) && blits_run_hip(gpu, tick, name, dispatch, arguments_of(dispatch));
}

void packet_record(const struct gpu *gpu, uint32_t queue, const union aql_packet *packet,
                   bool users_only) {
  const struct aql_dispatch *dispatch = &packet->dispatch;
  struct span name;
  if (type_of(packet) != AQL_DISPATCH || !symbols_kernel_name(dispatch->kernel_object, &name)) {
    return;
  }
  if (!users_only || !is_the_runtimes(name)) {
    journal_dispatch(gpu, queue, dispatch, name, arguments_of(dispatch));
  }
}

void packet_complete(const union aql_packet *packet, uint64_t began) {
  uint64_t handle = packet->dispatch.completion_signal;
  struct aql_signal *signal = handle ? memory_view(handle, sizeof *signal) : NULL;
  if (!signal) return;
  uint32_t event = signal->event_id; /* the signal may be reused as soon as it changes */
  signal->start_ts = began;
  signal->end_ts = clock_now_ns();
  __atomic_sub_fetch(&signal->value, 1, __ATOMIC_SEQ_CST);
  if (event) events_set(event);
}
