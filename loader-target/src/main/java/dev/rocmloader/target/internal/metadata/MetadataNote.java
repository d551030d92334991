package dev.rocmloader.target.internal.metadata;

import dev.rocmloader.target.internal.bytes.ByteRange;
import dev.rocmloader.target.internal.bytes.Limits;
import dev.rocmloader.target.internal.chips.Target;
import dev.rocmloader.target.internal.metadata.KernelNote.Argument;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Collects what a code object's NT_AMDGPU_METADATA notes say. Unknown keys are skipped. */
public final class MetadataNote {
  /** What makes a kernel's name that of its descriptor. */
  public static final String DESCRIPTOR_SUFFIX = ".kd";

  private static final int MISSING = KernelNote.UNKNOWN;

  private static final int REMEMBERED_LISTS = 16;

  /** An argument list, and where in the current note it was read. */
  private record ArgumentList(int start, int end, List<Argument> arguments) {}

  private final ArrayDeque<ArgumentList> recent = new ArrayDeque<>();
  private final Target target;
  private final List<KernelNote> kernels = new ArrayList<>();
  private final List<String> symbols = new ArrayList<>();
  private Target statedTarget = Target.UNKNOWN;
  private long bytesRead;

  public MetadataNote(Target target) {
    this.target = target;
  }

  public boolean found() {
    return bytesRead > 0;
  }

  public List<KernelNote> kernels() {
    return kernels;
  }

  /** The descriptor symbols of the kernels. */
  public List<String> symbols() {
    return symbols;
  }

  public Target statedTarget() {
    return statedTarget;
  }

  public void read(ByteRange note) {
    MessagePack in = new MessagePack(note);
    recent.clear();
    bytesRead += note.size();
    if (bytesRead > Limits.tableBytes()) {
      throw in.fault("all notes together are over the limit of " + Limits.tableBytes() + " bytes");
    }
    for (int keys = in.mapSize(); keys > 0; keys--) {
      switch (in.word().text()) {
        case "amdhsa.kernels" -> readKernels(in);
        case "amdhsa.target" -> statedTarget = Target.statedAs(in.string());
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
    KernelNote kernel = new KernelNote(target);
    List<Argument> arguments = List.of();
    String symbol = "";
    for (int keys = in.mapSize(); keys > 0; keys--) {
      switch (in.word().text()) {
        case ".name" -> kernel.name = in.string();
        case ".symbol" -> symbol = in.string();
        case ".args" -> arguments = recallOrReadArguments(in);
        case ".reqd_workgroup_size" -> kernel.requiredWorkgroupSize = readDimensions(in);
        case ".kernarg_segment_size" -> kernel.kernargSize = in.natural();
        case ".group_segment_fixed_size" -> kernel.lds = in.natural();
        case ".private_segment_fixed_size" -> kernel.scratch = in.natural();
        case ".uses_dynamic_stack" -> kernel.usesDynamicStack = in.natural() != 0;
        case ".wavefront_size" -> kernel.waveSize = in.natural();
        case ".sgpr_count" -> kernel.sgprs = in.natural();
        case ".vgpr_count" -> kernel.vgprs = in.natural();
        case ".agpr_count" -> kernel.agprs = in.natural();
        case ".sgpr_spill_count" -> kernel.sgprSpills = in.natural();
        case ".vgpr_spill_count" -> kernel.vgprSpills = in.natural();
        case ".max_flat_workgroup_size" -> kernel.maxWorkgroupSize = in.natural();
        case ".workgroup_processor_mode" -> kernel.computeUnitMode = in.natural() == 0;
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
    for (Argument argument : arguments) {
      if (argument.size() > kernel.kernargSize - argument.offset()) {
        throw in.fault(
            "the argument at %s ends past its kernel's %s bytes of arguments"
                .formatted(argument.offset(), kernel.kernargSize));
      }
    }
    kernel.arguments = arguments;
    kernels.add(kernel);
    symbols.add(symbol.isEmpty() ? kernel.name + DESCRIPTOR_SUFFIX : symbol);
  }

  private static List<Integer> readDimensions(MessagePack in) {
    if (in.arraySize() != 3) {
      throw in.fault("a required workgroup size does not have 3 dimensions");
    }
    List<Integer> size = List.of(in.natural(), in.natural(), in.natural());
    return size.contains(0) ? List.of() : size; // Zeros are the documented way to say "any".
  }

  /** Arguments are most of a note, and the instances of a template repeat them exactly. */
  private List<Argument> recallOrReadArguments(MessagePack in) {
    for (ArgumentList list : recent) {
      if (in.skipIfSame(list.start(), list.end())) {
        return list.arguments();
      }
    }
    int start = in.position();
    List<Argument> arguments = readArguments(in);
    if (recent.size() == REMEMBERED_LISTS) {
      recent.removeLast();
    }
    recent.addFirst(new ArgumentList(start, in.position(), arguments));
    return arguments;
  }

  private static List<Argument> readArguments(MessagePack in) {
    int count = in.arraySize();
    if (count > Limits.KERNEL_ARGUMENTS) {
      throw in.fault(count + " arguments are over the limit of " + Limits.KERNEL_ARGUMENTS);
    }
    Argument[] arguments = new Argument[count];
    for (int i = 0; i < count; i++) {
      arguments[i] = readArgument(in);
    }
    return List.of(arguments);
  }

  private static Argument readArgument(MessagePack in) {
    String name = "";
    String kind = "";
    String type = "";
    boolean readOnly = false;
    int offset = MISSING;
    int size = MISSING;
    for (int keys = in.mapSize(); keys > 0; keys--) {
      switch (in.word().text()) {
        case ".name" -> name = in.word().text();
        case ".value_kind" -> kind = in.word().text();
        case ".type_name" -> type = in.word().text();
        case ".is_const" -> readOnly |= in.natural() != 0;
        case ".actual_access" -> readOnly |= in.word().text().equals("read_only");
        case ".offset" -> offset = in.natural();
        case ".size" -> size = in.natural();
        default -> in.skip();
      }
    }
    if (kind.isEmpty() || offset == MISSING || size == MISSING) {
      throw in.fault("an argument lacks its kind, offset or size");
    }
    return new Argument(name, kind, offset, size, type, readOnly);
  }
}
