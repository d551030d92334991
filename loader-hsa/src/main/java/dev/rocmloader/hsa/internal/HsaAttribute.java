package dev.rocmloader.hsa.internal;

/** The attributes that are read, under the names of HSA's headers, with which a test compares. */
public enum HsaAttribute {
  HSA_AGENT_INFO_NAME(0),
  HSA_AGENT_INFO_WAVEFRONT_SIZE(6),
  HSA_AGENT_INFO_DEVICE(17),
  HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT(0xA002),
  HSA_AMD_AGENT_INFO_DRIVER_NODE_ID(0xA004),
  HSA_AMD_AGENT_INFO_BDFID(0xA006),
  HSA_AMD_AGENT_INFO_PRODUCT_NAME(0xA009),
  HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU(0xA00A),
  HSA_AMD_AGENT_INFO_NUM_SIMDS_PER_CU(0xA00B),
  HSA_AMD_AGENT_INFO_DOMAIN(0xA00F),
  HSA_AMD_AGENT_INFO_UUID(0xA011),
  /** ROCm 5.2 does not know it. */
  HSA_AMD_AGENT_INFO_NUM_XCC(0xA111),
  HSA_ISA_INFO_NAME_LENGTH(0),
  HSA_ISA_INFO_NAME(1),
  HSA_AMD_MEMORY_POOL_INFO_SEGMENT(0),
  HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS(1),
  HSA_AMD_MEMORY_POOL_INFO_SIZE(2),
  HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED(5);

  private final int number;

  HsaAttribute(int number) {
    this.number = number;
  }

  public int number() {
    return number;
  }
}
