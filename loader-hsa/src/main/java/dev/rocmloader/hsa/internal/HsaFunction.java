package dev.rocmloader.hsa.internal;

import dev.rocmloader.core.internal.CFunction;

/** The functions of libhsa-runtime64. A handle is a struct of one 64-bit number, passed as such. */
public enum HsaFunction implements CFunction {
  hsa_init("i()"),
  hsa_iterate_agents("i(pp)"),
  hsa_agent_get_info("i(lip)"),
  hsa_agent_iterate_isas("i(lpp)"),
  hsa_isa_get_info_alt("i(lip)"),
  hsa_amd_agent_iterate_memory_pools("i(lpp)"),
  hsa_amd_memory_pool_get_info("i(lip)"),
  hsa_amd_pointer_info("i(ppppp)");

  private final String signature;

  HsaFunction(String signature) {
    this.signature = signature;
  }

  @Override
  public String signature() {
    return signature;
  }
}
