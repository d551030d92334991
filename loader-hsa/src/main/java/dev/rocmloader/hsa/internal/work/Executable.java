package dev.rocmloader.hsa.internal.work;

import dev.rocmloader.core.internal.ffi.Cell;
import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.hsa.HsaException;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.Image;
import dev.rocmloader.target.KernelInfo;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.target.internal.loading.LoadableCode;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One code object, loaded on one GPU. */
@SuppressWarnings("try") // A hold is only there to be closed.
public final class Executable {
  final OpenAgent agent;
  final Lifetime lifetime;

  private final WorkApi hsa;
  private final TargetId chip;
  private final Map<String, KernelInfo> kernels = new LinkedHashMap<>();
  private final LoadableCode.Exports exports;
  private final Allocation variables;

  // HSA keeps pointers to the code and its reader. A handle is 0 until it has been made.
  private final long code;
  private final long[] reader = new long[1];
  private final long[] handle = new long[1];

  /** The targets are the agent's, its own first. */
  public Executable(OpenAgent agent, List<TargetId> targets, GpuBinary binary) {
    agent.requireGpu("load code");
    agent.checkAlive();
    this.agent = agent;
    hsa = agent.engine.hsa;
    chip = targets.get(0);
    Image image = binary.select(chip);
    for (KernelInfo kernel : image.kernels()) {
      kernels.put(kernel.name(), kernel);
    }
    // HSA does not read the metadata, and a kernel with a word that is new to us is refused later.
    LoadableCode checked = new LoadableCode(image.bytes(), true);
    exports = checked.exports();
    ByteBuffer bytes = checked.bytes();
    int size = bytes.capacity();
    agent.headroom.startHsasOwnQueue();
    code = agent.engine.malloc(size);
    try {
      LocalProcess.get().view(code, size).put(0, bytes, 0, size);
      load(size, image);
    } catch (RuntimeException | Error e) {
      Reclaimer.quietly(this::destroy);
      throw e;
    }
    lifetime =
        new Lifetime(agent.engine.reclaimer, "executable", user -> user == agent, this::destroy);
    variables = new Allocation(agent, lifetime);
  }

  private void load(int size, Image image) {
    hsa.hsa_code_object_reader_create_from_memory(code, size, reader);
    hsa.hsa_executable_create_alt(
        WorkApi.HSA_PROFILE_FULL, WorkApi.HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, 0, handle);
    try {
      hsa.hsa_executable_load_agent_code_object(handle[0], agent.handle, reader[0], 0, 0);
      hsa.hsa_executable_freeze(handle[0], 0);
    } catch (HsaException e) {
      if (e.isOutOfResources()) {
        throw e;
      }
      throw new IllegalArgumentException(
          "HSA refused the code object, which is for "
              + image.target()
              + " and has version "
              + image.codeObjectVersion().orElse(0)
              + ". An older ROCm needs a lower -mcode-object-version. "
              + e.getMessage(),
          e);
    }
  }

  public List<String> kernelNames() {
    return List.copyOf(kernels.keySet());
  }

  public LoadedKernel kernel(String name) {
    try (Lifetime.Hold held = lifetime.hold()) {
      KernelInfo info = kernels.get(name);
      if (info == null) {
        throw new IllegalArgumentException(
            "The executable has no kernel \"" + name + "\". It has: " + kernelNames() + ".");
      }
      long symbol = symbol(name + ".kd");
      // HSA's figures come from the descriptor, which the GPU goes by if the metadata differs.
      return new LoadedKernel(
          this,
          info,
          figure(symbol, WorkApi.HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT),
          new ArgumentLayout(
              info,
              agent,
              figure(symbol, WorkApi.HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_SIZE),
              exports.argumentAlignments().getOrDefault(name, 1)),
          new GridFitting(
              info,
              agent,
              exports.mostThreads(name, chip),
              figure(symbol, WorkApi.HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE),
              figure(symbol, WorkApi.HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE)));
    }
  }

  public Region variable(String name) {
    try (Lifetime.Hold held = lifetime.hold()) {
      if (!exports.variables().contains(name)) {
        throw new IllegalArgumentException(
            "The executable has no variable \""
                + name
                + "\". It has: "
                + exports.variables().stream().sorted().toList()
                + ".");
      }
      long symbol = symbol(name);
      return new Region(
          variables,
          figure(symbol, WorkApi.HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS),
          figure(symbol, WorkApi.HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE),
          false);
    }
  }

  private long symbol(String name) {
    long[] symbol = new long[1];
    hsa.hsa_executable_get_symbol_by_name(handle[0], name, new long[] {agent.handle}, symbol);
    return symbol[0];
  }

  /** The cell is zeroed, so a value of 32 bits reads right too. */
  private long figure(long symbol, int attribute) {
    Cell value = new Cell();
    hsa.hsa_executable_symbol_get_info(symbol, attribute, value);
    return value.asLong();
  }

  public void close() {
    lifetime.close();
  }

  private void destroy() {
    if (handle[0] != 0) {
      hsa.hsa_executable_destroy(handle[0]);
    }
    if (reader[0] != 0) {
      hsa.hsa_code_object_reader_destroy(reader[0]);
    }
    agent.engine.libc.free(code);
  }
}
