package dev.rocmloader.target;

import java.util.ArrayList;
import java.util.List;

/** Collects what a code object's NT_AMDGPU_METADATA notes say. Unknown keys are skipped. */
final class MetadataNote {
  private static final int MISSING = KernelInfo.UNKNOWN;

  private final TargetId target;
  private final List<KernelInfo> kernels = new ArrayList<>();
  private final List<String> symbols = new ArrayList<>();
  private TargetId statedTarget = TargetId.UNKNOWN;
  private long bytesRead;

  MetadataNote(TargetId target) {
    this.target = target;
  }

  boolean found() {
    return bytesRead > 0;
  }

  List<KernelInfo> kernels() {
    return kernels;
  }

  /** The descriptor symbols of the kernels. */
  List<String> symbols() {
    return symbols;
  }

  TargetId statedTarget() {
    return statedTarget;
  }

  void read(Region note) {
    MessagePack in = new MessagePack(note);
    bytesRead += note.size();
    if (bytesRead > Limits.tableBytes()) {
      throw in.fault("all notes together are over the limit of " + Limits.tableBytes() + " bytes");
    }
    for (int keys = in.mapSize(); keys > 0; keys--) {
      switch (in.word()) {
        case "amdhsa.kernels" -> readKernels(in);
        case "amdhsa.target" -> statedTarget = EntryId.target(in.string());
        default -> in.skip();
      }
    }
  }

  private void readKernels(MessagePack in) {
    int count = in.arraySize();
    if (count > Limits.KERNELS - kernels.size()) {
      throw in.fault(count + " kernels are over the limit of " + Limits.KERNELS);
    }
    for (int i = 0; i < count; i++) {
      readKernel(in);
    }
  }

  private void readKernel(MessagePack in) {
    KernelInfo.Fields kernel = new KernelInfo.Fields(target);
    List<KernelArgument> arguments = List.of();
    String symbol = "";
    for (int keys = in.mapSize(); keys > 0; keys--) {
      switch (in.word()) {
        case ".name" -> kernel.name = in.string();
        case ".symbol" -> symbol = in.string();
        case ".args" -> arguments = readArguments(in);
        case ".kernarg_segment_size" -> kernel.kernargSize = in.natural();
        case ".group_segment_fixed_size" -> kernel.lds = in.natural();
        case ".private_segment_fixed_size" -> kernel.scratch = in.natural();
        case ".uses_dynamic_stack" -> kernel.usesDynamicStack = in.flag();
        case ".wavefront_size" -> kernel.waveSize = in.natural();
        case ".sgpr_count" -> kernel.sgprs = in.natural();
        case ".vgpr_count" -> kernel.vgprs = in.natural();
        case ".agpr_count" -> kernel.agprs = in.natural();
        case ".sgpr_spill_count" -> kernel.sgprSpills = in.natural();
        case ".vgpr_spill_count" -> kernel.vgprSpills = in.natural();
        case ".max_flat_workgroup_size" -> kernel.maxWorkgroupSize = in.natural();
        case ".reqd_workgroup_size" -> kernel.requiredWorkgroupSize = readDimensions(in);
        case ".workgroup_processor_mode" -> kernel.computeUnitMode = !in.flag();
        default -> in.skip();
      }
    }
    if (kernel.name.isEmpty()
        || kernel.kernargSize == MISSING
        || kernel.lds == MISSING
        || kernel.scratch == MISSING
        || kernel.vgprs == MISSING) {
      throw in.fault("a kernel lacks its name, its VGPR count or a segment size");
    }
    if (kernel.waveSize != 32 && kernel.waveSize != 64) {
      throw in.fault("a kernel's wave size is neither 32 nor 64");
    }
    for (KernelArgument argument : arguments) {
      if (argument.size() > kernel.kernargSize - argument.offset()) {
        throw in.fault(
            "the argument at "
                + argument.offset()
                + " ends past its kernel's "
                + kernel.kernargSize
                + " bytes of arguments");
      }
    }
    kernel.arguments = arguments;
    kernels.add(new KernelInfo(kernel));
    symbols.add(symbol.isEmpty() ? kernel.name + KernelDescriptors.SUFFIX : symbol);
  }

  private static List<Integer> readDimensions(MessagePack in) {
    if (in.arraySize() != 3) {
      throw in.fault("a required workgroup size does not have 3 dimensions");
    }
    List<Integer> size = List.of(in.natural(), in.natural(), in.natural());
    return size.contains(0) ? List.of() : size; // Zeros are the documented way to say "any".
  }

  private static List<KernelArgument> readArguments(MessagePack in) {
    int count = in.arraySize();
    if (count > Limits.KERNEL_ARGUMENTS) {
      throw in.fault(count + " arguments are over the limit of " + Limits.KERNEL_ARGUMENTS);
    }
    KernelArgument[] arguments = new KernelArgument[count];
    for (int i = 0; i < count; i++) {
      arguments[i] = readArgument(in);
    }
    return List.of(arguments);
  }

  private static KernelArgument readArgument(MessagePack in) {
    String name = "";
    String kind = "";
    int offset = MISSING;
    int size = MISSING;
    for (int keys = in.mapSize(); keys > 0; keys--) {
      switch (in.word()) {
        case ".name" -> name = in.word();
        case ".value_kind" -> kind = in.word();
        case ".offset" -> offset = in.natural();
        case ".size" -> size = in.natural();
        default -> in.skip();
      }
    }
    if (kind.isEmpty() || offset == MISSING || size == MISSING) {
      throw in.fault("an argument lacks its kind, offset or size");
    }
    return new KernelArgument(name, kind, offset, size);
  }
}
