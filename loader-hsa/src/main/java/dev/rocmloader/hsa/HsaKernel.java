package dev.rocmloader.hsa;

import dev.rocmloader.hsa.internal.work.AgentKernel;
import dev.rocmloader.target.KernelInfo;

/** A kernel, for {@link HsaQueue#dispatch}. It ends with its {@link HsaExecutable}. */
public final class HsaKernel {
  final AgentKernel loaded;

  HsaKernel(AgentKernel loaded) {
    this.loaded = loaded;
  }

  /** Returns its name, its arguments and the resources that it uses. */
  public KernelInfo info() {
    return loaded.info;
  }

  @Override
  public String toString() {
    return info().toString();
  }
}
