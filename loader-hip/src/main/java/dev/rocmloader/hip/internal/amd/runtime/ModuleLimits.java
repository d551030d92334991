package dev.rocmloader.hip.internal.amd.runtime;

import dev.rocmloader.core.internal.discovery.RocmQuirk;
import dev.rocmloader.core.internal.discovery.Version;
import dev.rocmloader.target.KernelArgument;
import dev.rocmloader.target.KernelInfo;
import dev.rocmloader.target.TargetId;
import java.util.Set;

/** Refuses sound code that a version of HIP cannot take, and does not refuse clearly itself. */
record ModuleLimits(Version hip) {
  /** HIP would take the argument for the address of one of its own objects. */
  private static final Set<String> OPENCL_OBJECTS = Set.of("image", "sampler", "pipe", "queue");

  /** A stream's pool of arguments has four parts, and HIP overruns one that a block exceeds. */
  private static final int POOL_PART = poolBytes() / 4;

  /** A graph keeps arguments in chunks, and HIP 7 recurses without end if none can hold them. */
  private static final int GRAPH_CHUNK = 128 << 10;

  private static int poolBytes() {
    String set = System.getenv("HSA_KERNARG_POOL_SIZE");
    return set != null && set.matches("\\d{1,9}") ? Integer.parseInt(set) : 1 << 20;
  }

  boolean mayKnowNewWords() {
    return !RocmQuirk.NO_NEWER_CODE_OBJECTS.affects(hip);
  }

  void checkVersion(int version) {
    int newest =
        RocmQuirk.NO_CODE_OBJECT_5.affects(hip)
            ? 4
            : RocmQuirk.NO_CODE_OBJECT_6.affects(hip) ? 5 : 6;
    if (version > newest && !mayKnowNewWords()) {
      throw new IllegalArgumentException(
          ("The code object has version %s, which is too new for HIP %s. Compile it with"
                  + " -mcode-object-version=%s, or use a newer ROCm.")
              .formatted(version, hip, newest));
    }
  }

  void checkTarget(TargetId built, TargetId device) {
    if (built.isGeneric() && RocmQuirk.NO_GENERIC_CODE.affects(hip)) {
      throw new IllegalArgumentException(
          ("The code is for %s, and HIP %s cannot load code for a family of chips. Compile it for"
                  + " %s, or use ROCm 6.4 or later.")
              .formatted(built, hip, device.processor()));
    }
  }

  void checkArguments(KernelInfo kernel, int alignment) {
    String start = "The arguments of the kernel " + kernel.name();
    if (alignment > 128 && RocmQuirk.ARGUMENT_ALIGNMENT_IN_8_BITS.affects(hip)) {
      throw new IllegalArgumentException(
          ("%s are aligned to %s bytes, and HIP %s can align them to 128. Pass the struct in a"
                  + " buffer, or use ROCm 6.3 or later.")
              .formatted(start, alignment, hip));
    }
    int most = Math.min(POOL_PART, GRAPH_CHUNK) - Math.max(alignment, 128);
    if (RocmQuirk.ARGUMENT_SIZE_IN_16_BITS.affects(hip)) {
      most = Math.min(most, 0xffff);
    }
    if (kernel.kernargSize() > most) {
      throw new IllegalArgumentException(
          ("%s take %s bytes, and HIP %s can pass %s at their alignment. Pass large data in a"
                  + " buffer.")
              .formatted(start, kernel.kernargSize(), hip, Math.max(most, 0)));
    }
    for (KernelArgument argument : kernel.arguments()) {
      if (OPENCL_OBJECTS.contains(argument.valueKind())) {
        throw new IllegalArgumentException(
            start + " include an OpenCL " + argument.valueKind() + ", which HIP cannot pass.");
      } else if (argument.kind() == KernelArgument.Kind.DYNAMIC_SHARED_POINTER) {
        throw new IllegalArgumentException(
            start
                + " include a pointer to OpenCL's local memory, for which HIP sets none aside. Declare a local array in the kernel instead.");
      }
    }
  }
}
