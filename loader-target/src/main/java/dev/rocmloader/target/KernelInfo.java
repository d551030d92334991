package dev.rocmloader.target;

import dev.rocmloader.target.internal.metadata.KernelNote;
import java.util.ArrayList;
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
  private final KernelNote facts;
  private final TargetId target;

  /** Made on first use, since most readers of a large library want only names and figures. */
  private @Nullable List<KernelArgument> arguments;

  KernelInfo(KernelNote facts) {
    this.facts = facts;
    target = new TargetId(facts.target);
  }

  /** Returns the symbol's name, which is mangled unless the kernel is {@code extern "C"}. */
  public String name() {
    return facts.name;
  }

  /** Returns the target that the kernel was compiled for. */
  public TargetId target() {
    return target;
  }

  /** Returns false if no metadata note describes the kernel. */
  public boolean argumentsKnown() {
    return facts.arguments != null;
  }

  /** Returns the arguments in order, hidden ones too; none unless {@link #argumentsKnown()}. */
  public List<KernelArgument> arguments() {
    List<KernelArgument> known = arguments;
    if (known == null) {
      List<KernelArgument> all = new ArrayList<>();
      if (facts.arguments != null) {
        for (KernelNote.Argument argument : facts.arguments) {
          all.add(new KernelArgument(argument));
        }
      }
      known = List.copyOf(all);
      arguments = known;
    }
    return known;
  }

  /** Returns the size of the argument buffer in bytes, hidden arguments included. */
  public int kernargSize() {
    return facts.kernargSize;
  }

  /** Returns the bytes of static LDS per workgroup. */
  public int lds() {
    return facts.lds;
  }

  /** Returns the bytes of scratch memory per thread, apart from a dynamic stack. */
  public int scratch() {
    return facts.scratch;
  }

  /** Returns whether recursion or indirect calls leave the stack's size open. */
  public boolean usesDynamicStack() {
    return facts.usesDynamicStack;
  }

  /** Returns the threads in a wave: 32 or 64. */
  public int waveSize() {
    return facts.waveSize;
  }

  /** Returns the scalar registers per wave. From gfx10 on, only the note has them. */
  public OptionalInt sgprs() {
    return optional(facts.sgprs);
  }

  /**
   * Returns the vector registers per thread. From gfx90a on, this includes the AGPRs; on gfx908 it
   * is the larger of the two counts.
   */
  public int vgprs() {
    return facts.vgprs;
  }

  /** Returns the accumulation registers per thread. A gfx908 descriptor does not tell, giving 0. */
  public int agprs() {
    return facts.agprs;
  }

  /** Returns how many scalar registers were spilled. */
  public OptionalInt sgprSpills() {
    return optional(facts.sgprSpills);
  }

  /** Returns how many vector registers were spilled. */
  public OptionalInt vgprSpills() {
    return optional(facts.vgprSpills);
  }

  /** Returns the most threads per workgroup that the kernel allows; 1024 if it does not say. */
  public int maxWorkgroupSize() {
    return facts.maxWorkgroupSize;
  }

  /** Returns the x, y and z that every workgroup must have, or an empty list if any will do. */
  public List<Integer> requiredWorkgroupSize() {
    return facts.requiredWorkgroupSize;
  }

  /** Returns whether RDNA keeps a workgroup on one compute unit, as {@code -mcumode} asks. */
  public boolean computeUnitMode() {
    return facts.computeUnitMode;
  }

  private static OptionalInt optional(int value) {
    return value == KernelNote.UNKNOWN ? OptionalInt.empty() : OptionalInt.of(value);
  }

  @Override
  public String toString() {
    return name() + " for " + target();
  }
}
