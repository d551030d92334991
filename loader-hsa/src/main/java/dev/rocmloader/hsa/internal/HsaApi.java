package dev.rocmloader.hsa.internal;

import dev.rocmloader.core.CheckStatus;
import dev.rocmloader.core.internal.binding.Binder;
import dev.rocmloader.core.internal.binding.Pointer;
import dev.rocmloader.core.internal.ffi.Cell;
import java.lang.invoke.MethodHandles;

/** The functions of libhsa-runtime64. A handle is a struct of one 64-bit number, passed as such. */
@CheckStatus
public interface HsaApi {
  Binder<HsaApi> BINDER = Binder.of(MethodHandles.lookup(), HsaApi.class);

  int HSA_AMD_GPU_MEMORY_FAULT_EVENT = 0;

  int hsa_init();

  void hsa_amd_register_system_event_handler(@Pointer long callback, @Pointer long data);

  void hsa_iterate_agents(@Pointer long callback, long[] list);

  int hsa_agent_get_info(long agent, int attribute, Cell value);

  void hsa_agent_iterate_isas(long agent, @Pointer long callback, long[] list);

  void hsa_isa_get_info_alt(long isa, int attribute, Cell value);

  void hsa_amd_agent_iterate_memory_pools(long agent, @Pointer long callback, long[] list);

  void hsa_amd_memory_pool_get_info(long pool, int attribute, Cell value);

  int hsa_amd_pointer_info(
      @Pointer long address,
      Cell info,
      @Pointer long allocate,
      @Pointer long agentCount,
      @Pointer long agents);
}
