package dev.rocmloader.hsa.internal.work;

import dev.rocmloader.core.CheckStatus;
import dev.rocmloader.core.internal.binding.Binder;
import dev.rocmloader.core.internal.binding.NoStatus;
import dev.rocmloader.core.internal.binding.Pointer;
import dev.rocmloader.core.internal.ffi.Cell;
import dev.rocmloader.hsa.internal.HsaApi;
import java.lang.invoke.MethodHandles;

/**
 * The functions of libhsa-runtime64 that give a GPU work. They are apart from {@link HsaApi}, so
 * that listing devices does not pay for binding them. {@link Binder} explains the declarations.
 */
@CheckStatus
public interface WorkApi {
  Binder<WorkApi> BINDER = Binder.of(MethodHandles.lookup(), WorkApi.class);

  int HSA_STATUS_ERROR_INVALID_ALLOCATION = 0x1003;
  int HSA_STATUS_ERROR_OUT_OF_RESOURCES = 0x1008;
  int HSA_STATUS_ERROR_EXCEPTION = 0x1016;

  int HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS = 0;
  int HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED = 0;
  int HSA_AMD_SIGNAL_AMD_GPU_ONLY = 1;
  int HSA_AMD_QUEUE_PRIORITY_NORMAL = 1;
  int HSA_QUEUE_TYPE_MULTI = 0;
  int HSA_PROFILE_FULL = 1;
  int HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT = 0;

  int HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE = 9;
  int HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_SIZE = 11;
  int HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE = 13;
  int HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE = 14;
  int HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS = 21;
  int HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT = 22;

  int HSA_PACKET_TYPE_KERNEL_DISPATCH = 2;
  int HSA_PACKET_TYPE_BARRIER_AND = 3;
  int HSA_PACKET_HEADER_BARRIER = 8;
  int HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE = 9;
  int HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE = 11;
  int HSA_FENCE_SCOPE_SYSTEM = 2;

  int hsa_status_string(int status, long[] text);

  void hsa_amd_memory_pool_allocate(long pool, long size, int flags, long[] memory);

  void hsa_amd_memory_pool_free(@Pointer long memory);

  void hsa_amd_agent_memory_pool_get_info(long agent, long pool, int attribute, Cell value);

  void hsa_amd_agents_allow_access(
      int count, long[] agents, @Pointer long flags, @Pointer long memory);

  void hsa_memory_copy(@Pointer long target, @Pointer long source, long size);

  void hsa_amd_signal_create(
      long value, int consumerCount, @Pointer long consumers, long attributes, long[] signal);

  void hsa_signal_destroy(long signal);

  long hsa_signal_load_scacquire(long signal);

  @NoStatus
  void hsa_signal_store_screlease(long signal, long value);

  @NoStatus
  void hsa_signal_add_screlease(long signal, long value);

  void hsa_queue_create(
      long agent,
      int size,
      int type,
      @Pointer long errorCallback,
      @Pointer long data,
      int privateSegmentSize,
      int groupSegmentSize,
      long[] queue);

  void hsa_amd_queue_set_priority(@Pointer long queue, int priority);

  void hsa_queue_inactivate(@Pointer long queue);

  long hsa_queue_load_read_index_scacquire(@Pointer long queue);

  @NoStatus
  void hsa_queue_store_write_index_screlease(@Pointer long queue, long index);

  void hsa_code_object_reader_create_from_memory(@Pointer long code, long size, long[] reader);

  void hsa_code_object_reader_destroy(long reader);

  void hsa_executable_create_alt(
      int profile, int roundingMode, @Pointer long options, long[] executable);

  void hsa_executable_load_agent_code_object(
      long executable, long agent, long reader, @Pointer long options, @Pointer long loaded);

  void hsa_executable_freeze(long executable, @Pointer long options);

  void hsa_executable_get_symbol_by_name(long executable, String name, long[] agent, long[] symbol);

  void hsa_executable_symbol_get_info(long symbol, int attribute, Cell value);

  void hsa_executable_destroy(long executable);
}
