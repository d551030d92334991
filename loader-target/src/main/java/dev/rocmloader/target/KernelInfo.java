package dev.rocmloader.target;

import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A kernel's arguments and the resources that it uses.
 *
 * <p>Without a metadata note the figures come from the kernel descriptor: the arguments and spills
 * are unknown, and register counts are rounded up to the descriptor's units.
 */
public final class KernelInfo {
  static final int UNKNOWN = -1;

  /** Filled in by a parser, and never changed once a KernelInfo holds it. */
  static final class Fields {
    final TargetId target;
    String name = "";
    @Nullable List<KernelArgument> arguments;
    int kernargSize = UNKNOWN;
    int lds = UNKNOWN;
    int scratch = UNKNOWN;
    boolean usesDynamicStack;
    int waveSize = UNKNOWN;
    int sgprs = UNKNOWN;
    int vgprs = UNKNOWN;
    int agprs;
    int sgprSpills = UNKNOWN;
    int vgprSpills = UNKNOWN;
    int maxWorkgroupSize = 1024;
    List<Integer> requiredWorkgroupSize = List.of();
    boolean computeUnitMode;

    Fields(TargetId target) {
      this.target = target;
    }
  }

  private final Fields fields;

  KernelInfo(Fields fields) {
    this.fields = fields;
  }

  /** Returns the symbol's name, which is mangled unless the kernel is {@code extern "C"}. */
  public String name() {
    return fields.name;
  }

  /** Returns the target that the kernel was compiled for. */
  public TargetId target() {
    return fields.target;
  }

  /** Returns false if no metadata note describes the kernel. */
  public boolean argumentsKnown() {
    return fields.arguments != null;
  }

  /** Returns the arguments in order, hidden ones too; none unless {@link #argumentsKnown()}. */
  public List<KernelArgument> arguments() {
    return fields.arguments == null ? List.of() : fields.arguments;
  }

  /** Returns the size of the argument buffer in bytes, hidden arguments included. */
  public int kernargSize() {
    return fields.kernargSize;
  }

  /** Returns the bytes of static LDS per workgroup. */
  public int lds() {
    return fields.lds;
  }

  /** Returns the bytes of scratch memory per thread, apart from a dynamic stack. */
  public int scratch() {
    return fields.scratch;
  }

  /** Returns whether recursion or indirect calls leave the stack's size open. */
  public boolean usesDynamicStack() {
    return fields.usesDynamicStack;
  }

  /** Returns the threads in a wave: 32 or 64. */
  public int waveSize() {
    return fields.waveSize;
  }

  /** Returns the scalar registers per wave. From gfx10 on, only the note has them. */
  public OptionalInt sgprs() {
    return optional(fields.sgprs);
  }

  /**
   * Returns the vector registers per thread. From gfx90a on, this includes the AGPRs; on gfx908 it
   * is the larger of the two counts.
   */
  public int vgprs() {
    return fields.vgprs;
  }

  /** Returns the accumulation registers per thread. A gfx908 descriptor does not tell, giving 0. */
  public int agprs() {
    return fields.agprs;
  }

  /** Returns how many scalar registers were spilled. */
  public OptionalInt sgprSpills() {
    return optional(fields.sgprSpills);
  }

  /** Returns how many vector registers were spilled. */
  public OptionalInt vgprSpills() {
    return optional(fields.vgprSpills);
  }

  /** Returns the most threads per workgroup that the kernel allows; 1024 if it does not say. */
  public int maxWorkgroupSize() {
    return fields.maxWorkgroupSize;
  }

  /** Returns the x, y and z that every workgroup must have, or an empty list if any will do. */
  public List<Integer> requiredWorkgroupSize() {
    return fields.requiredWorkgroupSize;
  }

  /** Whether, on RDNA, a workgroup is confined to one compute unit of a pair (-mcumode). */
  boolean computeUnitMode() {
    return fields.computeUnitMode;
  }

  private static OptionalInt optional(int value) {
    return value == UNKNOWN ? OptionalInt.empty() : OptionalInt.of(value);
  }

  @Override
  public String toString() {
    return name() + " for " + target();
  }
}
