package dev.rocmloader.hsa;

import static dev.rocmloader.hsa.internal.HsaAttribute.HSA_AGENT_INFO_DEVICE;
import static dev.rocmloader.hsa.internal.HsaAttribute.HSA_AGENT_INFO_NAME;
import static dev.rocmloader.hsa.internal.HsaAttribute.HSA_AGENT_INFO_WAVEFRONT_SIZE;
import static dev.rocmloader.hsa.internal.HsaAttribute.HSA_AMD_AGENT_INFO_BDFID;
import static dev.rocmloader.hsa.internal.HsaAttribute.HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT;
import static dev.rocmloader.hsa.internal.HsaAttribute.HSA_AMD_AGENT_INFO_DOMAIN;
import static dev.rocmloader.hsa.internal.HsaAttribute.HSA_AMD_AGENT_INFO_NUM_XCC;
import static dev.rocmloader.hsa.internal.HsaAttribute.HSA_AMD_AGENT_INFO_PRODUCT_NAME;

import dev.rocmloader.hsa.internal.HsaSession;
import dev.rocmloader.hsa.internal.PciAddress;
import dev.rocmloader.hsa.internal.launch.OpenedCode;
import dev.rocmloader.hsa.internal.work.Executable;
import dev.rocmloader.hsa.internal.work.OpenAgent;
import dev.rocmloader.target.TargetId;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A processor that HSA knows. A figure that only a GPU has is 0 for the others. */
public final class Agent {
  /** What an agent is. */
  public enum Kind {
    /** A NUMA node of the host. */
    CPU,
    /** A GPU, or one partition of it. */
    GPU,
    /** Anything else, such as an NPU. */
    OTHER
  }

  private static final int DEFAULT_DEPTH = 1024;

  private final HsaSession hsa;
  private final long handle;
  private final Kind kind;
  private final String name;
  private final String productName;
  private final @Nullable String uuid;
  private final @Nullable String pci;
  private final int computeUnits;
  private final int waveSize;
  private final int xccs;
  private final boolean simulated;
  private final List<TargetId> isas = new ArrayList<>();
  private final List<MemoryPool> pools = new ArrayList<>();
  private volatile @Nullable OpenAgent open;

  Agent(HsaSession hsa, long handle, boolean simulated) {
    this.hsa = hsa;
    this.handle = handle;
    this.simulated = simulated;
    kind =
        switch (hsa.number(handle, HSA_AGENT_INFO_DEVICE)) {
          case 0 -> Kind.CPU;
          case 1 -> Kind.GPU;
          default -> Kind.OTHER;
        };
    boolean gpu = kind == Kind.GPU;
    name = hsa.text(handle, HSA_AGENT_INFO_NAME);
    productName = hsa.text(handle, HSA_AMD_AGENT_INFO_PRODUCT_NAME);
    uuid = hsa.uuid(handle);
    computeUnits = hsa.number(handle, HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT);
    waveSize = gpu ? hsa.number(handle, HSA_AGENT_INFO_WAVEFRONT_SIZE) : 0;
    xccs = gpu ? Math.max(1, hsa.number(handle, HSA_AMD_AGENT_INFO_NUM_XCC)) : 0;
    pci =
        gpu
            ? PciAddress.format(
                hsa.number(handle, HSA_AMD_AGENT_INFO_DOMAIN),
                hsa.number(handle, HSA_AMD_AGENT_INFO_BDFID))
            : null;
    for (String isa : gpu ? hsa.isaNames(handle) : List.<String>of()) {
      isas.add(TargetId.parseLenient(isa));
    }
    // An NPU has its own driver, and need not answer what a GPU does.
    for (long pool : kind == Kind.OTHER ? new long[0] : hsa.pools(handle)) {
      pools.add(new MemoryPool(hsa, this, pool));
    }
  }

  /** Returns the {@code hsa_agent_t}, for calls to HSA in the same namespace. */
  public long handle() {
    return handle;
  }

  /** Returns what it is. */
  public Kind kind() {
    return kind;
  }

  /** Returns HSA's name for it, which for a GPU is the chip: {@code gfx942}. */
  public String name() {
    return name;
  }

  /** Returns the name that it is sold under. */
  public String productName() {
    return productName;
  }

  /** Returns the UUID, in the form of {@link GpuNode#uuid}. */
  public Optional<String> uuid() {
    return Optional.ofNullable(uuid);
  }

  /** Returns a GPU's PCI address, such as {@code 0000:c1:00.0}. */
  public Optional<String> pci() {
    return Optional.ofNullable(pci);
  }

  /** Returns the number of compute units, or a CPU's cores. */
  public int computeUnits() {
    return computeUnits;
  }

  /** Returns the number of threads in a wave. */
  public int waveSize() {
    return waveSize;
  }

  /** Returns the number of compute dies. */
  public int xccs() {
    return xccs;
  }

  /**
   * Returns whether it belongs to the simulated driver or a preloaded emulator, and not to
   * hardware.
   */
  public boolean simulated() {
    return simulated;
  }

  /** Returns what a GPU runs: its own target id, and on newer releases also its generic family. */
  public List<TargetId> isas() {
    return List.copyOf(isas);
  }

  /** Returns its memory pools; none for {@link Kind#OTHER}. */
  public List<MemoryPool> pools() {
    return List.copyOf(pools);
  }

  /**
   * Allocates from the pool that suits most uses: a GPU's coarse-grained memory, or a CPU's
   * fine-grained memory. See {@link MemoryPool#allocate}.
   */
  public HsaBuffer allocate(long bytes) {
    MemoryPool best = usualPool();
    if (best == null) {
      throw new IllegalArgumentException(
          "The " + this + " has no memory of its own. Allocate on Hsa.host().");
    }
    return best.allocate(bytes);
  }

  private @Nullable MemoryPool usualPool() {
    MemoryPool best = null;
    for (MemoryPool pool : pools) {
      if (pool.allocatable() && (best == null || (isUsual(pool) && !isUsual(best)))) {
        best = pool;
      }
    }
    return best;
  }

  private boolean isUsual(MemoryPool pool) {
    return pool.fineGrained() == (kind == Kind.CPU) && !pool.holdsArguments();
  }

  /**
   * Loads what fits this GPU from a code object, a bundle or a library.
   *
   * @throws IllegalArgumentException if this is no GPU, no image fits, or the code is damaged
   */
  public HsaExecutable load(byte[] binary) {
    return new HsaExecutable(
        this, OpenedCode.of(chip(), Executable.loader(open(), chip()), binary));
  }

  /** Loads a file, as {@link #load(byte[])} does. */
  public HsaExecutable load(Path binary) throws IOException {
    return new HsaExecutable(
        this, OpenedCode.of(chip(), Executable.loader(open(), chip()), binary));
  }

  private TargetId chip() {
    open().requireGpu("load code");
    return isas.get(0);
  }

  /** Creates a queue that holds 1,024 commands, and waits up to a minute when it is full. */
  public HsaQueue newQueue() {
    return newQueue(DEFAULT_DEPTH, Duration.ofMinutes(1));
  }

  /**
   * Creates a queue on this GPU.
   *
   * @param depth how many commands it holds that have yet to end
   * @param limitWhenFull how long adding a command may wait for room
   * @throws IllegalArgumentException if this is no GPU, or it has no queues of that depth
   * @throws HsaException if the GPU has all the queues that it can, or no memory for another
   */
  public HsaQueue newQueue(int depth, Duration limitWhenFull) {
    return new HsaQueue(this, depth, limitWhenFull);
  }

  /** Made on first use, so that listing agents stays cheap. */
  OpenAgent open() {
    OpenAgent known = open;
    return known != null ? known : openOnce();
  }

  private synchronized OpenAgent openOnce() {
    OpenAgent known = open;
    if (known == null) {
      int lds = 0;
      for (MemoryPool pool : pools) {
        if (pool.segment() == MemoryPool.Segment.GROUP) {
          lds = (int) pool.size();
        }
      }
      MemoryPool usual = usualPool();
      known =
          new OpenAgent(
              Hsa.engine(), hsa, handle, toString(), pci, usual == null ? 0 : usual.handle, lds);
      open = known;
    }
    return known;
  }

  @Override
  public String toString() {
    return (simulated ? "simulated " : "") + kind + " " + name + (pci == null ? "" : " at " + pci);
  }
}
