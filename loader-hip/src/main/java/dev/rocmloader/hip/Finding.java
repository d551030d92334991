package dev.rocmloader.hip;

import dev.rocmloader.hip.internal.checkup.Fault;

/** Something that {@link Doctor} found wrong, and what to do about it. */
public final class Finding {
  /** What is wrong. Later releases may add kinds. */
  public enum Kind {
    /** No ROCm, or on NVIDIA no driver library, was found. */
    NO_RUNTIME,
    /** An installation lacks a library, or has one that does not load. */
    BROKEN_INSTALLATION,
    /** An installation's libraries are from different releases. */
    MIXED_INSTALLATION,
    /** The kernel driver is not loaded, or its device file was not passed to the container. */
    NO_DRIVER,
    /** The process may not open one of the driver's device files. */
    NO_PERMISSION,
    /** The driver works, but has no GPU for this process. */
    NO_GPU,
    /** The {@code *_VISIBLE_DEVICES} variables hide every GPU. */
    HIDDEN_BY_MASKS,
    /** The runtime does not know a GPU's chip. */
    RUNTIME_TOO_OLD,
    /**
     * {@code HSA_OVERRIDE_GFX_VERSION}, or a node's own, is malformed or names another chip than
     * the real one.
     */
    OVERRIDE,
    /** The machine is Windows' Linux subsystem, and ROCm's bridge to it shows no GPU. */
    WSL,
    /** The runtime crashed, hung, or failed for a reason that none of the above explains. */
    RUNTIME_FAILED,
    /** A variable names an installation, but another is used. */
    PASSED_OVER,
    /** The process has too few file descriptors, or too little address space, for the runtime. */
    PROCESS_LIMIT,
    /** ROCm cannot write to the folder that {@code TMPDIR} names, or to its own cache. */
    TEMP_FOLDER,
    /** A GPU has no PCIe atomics, so it cannot run kernels that call the host. Others work. */
    NO_ATOMICS
  }

  private final Fault fault;

  Finding(Fault fault) {
    this.fault = fault;
  }

  /** Returns the kind of fault. */
  public Kind kind() {
    return fault.kind();
  }

  /** Returns what was found, in whole sentences. */
  public String problem() {
    return fault.problem();
  }

  /** Returns what to do, in whole sentences. */
  public String remedy() {
    return fault.remedy();
  }

  @Override
  public String toString() {
    return fault.toString();
  }
}
