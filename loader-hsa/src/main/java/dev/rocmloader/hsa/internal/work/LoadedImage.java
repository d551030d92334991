package dev.rocmloader.hsa.internal.work;

import dev.rocmloader.core.internal.ffi.Cell;
import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.hsa.HsaException;
import dev.rocmloader.hsa.internal.launch.KernelFacts;
import dev.rocmloader.hsa.internal.launch.LoadedModule;
import dev.rocmloader.hsa.internal.lifetime.Reclaimer;
import dev.rocmloader.target.Image;
import dev.rocmloader.target.KernelInfo;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.target.internal.loading.LoadableCode;
import dev.rocmloader.target.internal.types.KernelTypes;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One code object, loaded on one GPU. */
final class LoadedImage implements LoadedModule<AgentKernel.Found> {
  private final OpenAgent agent;
  private final WorkApi hsa;
  private final TargetId chip;
  private final Map<String, KernelInfo> kernels = new LinkedHashMap<>();
  private final LoadableCode.Exports exports;
  private final KernelTypes types;

  // HSA keeps pointers to the code and its reader. A handle is 0 until it has been made.
  private final long code;
  private final long[] reader = new long[1];
  private final long[] handle = new long[1];

  LoadedImage(OpenAgent agent, TargetId chip, Image image) {
    agent.checkAlive();
    this.agent = agent;
    this.chip = chip;
    hsa = agent.engine.hsa;
    for (KernelInfo kernel : image.kernels()) {
      kernels.put(kernel.name(), kernel);
    }
    // HSA does not read the metadata, and a kernel with a word that is new to us is refused later.
    byte[] whole = image.bytes();
    LoadableCode checked = new LoadableCode(whole, true);
    types = new KernelTypes(whole);
    exports = checked.exports();
    ByteBuffer bytes = checked.bytes();
    int size = bytes.capacity();
    agent.headroom.startHsasOwnQueue();
    code = agent.engine.malloc(size);
    try {
      LocalProcess.get().view(code, size).put(0, bytes, 0, size);
      load(size, image);
    } catch (RuntimeException | Error e) {
      Reclaimer.quietly(this::unload);
      throw e;
    }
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
          ("HSA refused the code object, which is for %s and has version %s. An older ROCm needs"
                  + " a lower -mcode-object-version. %s")
              .formatted(image.target(), image.codeObjectVersion().orElse(0), e.getMessage()),
          e);
    }
  }

  @Override
  public long handle() {
    return handle[0];
  }

  @Override
  public List<String> kernelNames() {
    return List.copyOf(kernels.keySet());
  }

  @Override
  public AgentKernel.@Nullable Found kernel(String name) {
    KernelInfo info = kernels.get(name);
    if (info == null) {
      return null;
    }
    long symbol = symbol(name + ".kd");
    long descriptor = figure(symbol, WorkApi.HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT);
    return new AgentKernel.Found(
        info,
        KernelFacts.of(
            info, types.of(name), descriptor, exports.mostThreads(name, chip.processor()), null),
        figure(symbol, WorkApi.HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_SIZE),
        exports.argumentAlignments().getOrDefault(name, 1),
        figure(symbol, WorkApi.HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE),
        figure(symbol, WorkApi.HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE));
  }

  @Override
  public @Nullable Variable variable(String name) {
    if (!exports.variables().contains(name)) {
      return null;
    }
    long symbol = symbol(name);
    return new Variable(
        figure(symbol, WorkApi.HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS),
        figure(symbol, WorkApi.HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE));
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

  @Override
  public Set<String> variableNames() {
    return exports.variables();
  }

  @Override
  public void unload() {
    if (handle[0] != 0) {
      hsa.hsa_executable_destroy(handle[0]);
    }
    if (reader[0] != 0) {
      hsa.hsa_code_object_reader_destroy(reader[0]);
    }
    agent.engine.libc.free(code);
  }
}
