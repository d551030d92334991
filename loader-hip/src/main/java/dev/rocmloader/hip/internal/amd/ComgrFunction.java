package dev.rocmloader.hip.internal.amd;

import dev.rocmloader.core.internal.CFunction;

/** comgr's table. */
public enum ComgrFunction implements CFunction {
  amd_comgr_get_version("v(pp)"),
  amd_comgr_get_isa_metadata("i(pp)"),
  amd_comgr_destroy_metadata("i(l)");

  private final String signature;

  ComgrFunction(String signature) {
    this.signature = signature;
  }

  @Override
  public String signature() {
    return signature;
  }
}
