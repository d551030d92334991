/* The packets and signals that HSA shares with a GPU. A test compares them with HSA's headers. */
#pragma once

#include <stdint.h>

enum aql_type {
  AQL_VENDOR = 0,
  AQL_INVALID = 1,
  AQL_DISPATCH = 2,
  AQL_BARRIER_AND = 3,
  AQL_BARRIER_OR = 5,
};

enum { AQL_VENDOR_BARRIER_VALUE = 2, AQL_BARRIER_SIGNALS = 5 };

struct aql_dispatch {
  uint16_t header, setup;
  uint16_t workgroup_size[3], reserved0;
  uint32_t grid_size[3];
  uint32_t private_segment_size, group_segment_size;
  uint64_t kernel_object, kernarg_address, reserved2;
  uint64_t completion_signal; /* in this place in every type of packet */
};

struct aql_barrier {
  uint64_t header;
  uint64_t dep_signal[AQL_BARRIER_SIGNALS];
};

struct aql_barrier_value {
  uint16_t header;
  uint8_t format;
  uint64_t signal;
  int64_t value, mask;
  uint32_t cond;
};

union aql_packet {
  uint16_t header;
  struct aql_dispatch dispatch;
  struct aql_barrier barrier;
  struct aql_barrier_value barrier_value;
};

struct aql_signal {
  int64_t kind, value;
  uint64_t event_mailbox_ptr;
  uint32_t event_id, reserved1;
  uint64_t start_ts, end_ts;
};

struct kernel_descriptor {
  uint32_t group_segment_size, private_segment_size, kernarg_size;
};
