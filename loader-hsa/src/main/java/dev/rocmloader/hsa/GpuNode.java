package dev.rocmloader.hsa;

import dev.rocmloader.hsa.internal.PciAddress;
import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** A GPU, or one partition of a GPU, as the kernel driver describes it. */
public final class GpuNode {
  /** Whether this process can use a GPU. */
  public enum Access {
    /** It may open the render node. */
    OPEN,
    /** There is no render node, as in a container that was not given this GPU. */
    ABSENT,
    /** The render node is there, but the process may not open it. */
    DENIED
  }

  private static final int NO_ATOMICS = 0xc;

  private final int node;
  private final int runtimeNode;
  private final Map<String, Long> properties;
  private final File folder;
  private final File renderNode;
  private final Access access;

  GpuNode(File root, File folder, int node, int runtimeNode, Map<String, Long> properties) {
    this.node = node;
    this.folder = folder;
    this.runtimeNode = runtimeNode;
    this.properties = properties;
    renderNode = new File(root, "dev/dri/renderD" + number("drm_render_minor"));
    if (renderNode.canRead() && renderNode.canWrite()) {
      access = Access.OPEN;
    } else {
      access = renderNode.exists() ? Access.DENIED : Access.ABSENT;
    }
  }

  /** Returns the number of its folder in the topology. CPUs are nodes too, and come first. */
  public int node() {
    return node;
  }

  /** The runtime numbers the nodes again, leaving out those that it cannot open. */
  int runtimeNode() {
    return runtimeNode;
  }

  /** Returns the physical chip, such as {@code gfx90a}. Old kernels do not say. */
  public Optional<String> processor() {
    int version = number("gfx_target_version");
    return version <= 0
        ? Optional.empty()
        : Optional.of(processor(version / 10_000, version / 100 % 100, version % 100));
  }

  static String processor(int major, int minor, int stepping) {
    return "gfx" + major + Integer.toHexString(minor) + Integer.toHexString(stepping);
  }

  /** Returns the number of compute units, which on RDNA is twice HIP's count. */
  public int computeUnits() {
    return number("simd_count") / Math.max(1, number("simd_per_cu"));
  }

  /** Returns the number of compute dies; 1 if the kernel does not say. */
  public int xccs() {
    return Math.max(1, number("num_xcc"));
  }

  /** Returns the number of threads in a wave. */
  public int waveSize() {
    return number("wave_front_size");
  }

  /** Returns the bytes of LDS that a workgroup may use. */
  public int lds() {
    return number("lds_size_in_kb") * 1024;
  }

  /** Returns the PCI address, such as {@code 0000:c1:00.0}. */
  public String pci() {
    return PciAddress.format(number("domain"), number("location_id"));
  }

  /**
   * Returns the UUID as {@code ROCR_VISIBLE_DEVICES} takes it: {@code GPU-} and 16 hex digits. Many
   * Radeons have none, and the partitions of a card may share one.
   */
  public Optional<String> uuid() {
    long id = properties.getOrDefault("unique_id", 0L);
    String digits = Long.toHexString(id);
    return id == 0
        ? Optional.empty()
        : Optional.of("GPU-" + "0".repeat(16 - digits.length()) + digits);
  }

  /** Returns the device file through which the GPU is used, which may not exist. */
  public Path renderNode() {
    return renderNode.toPath();
  }

  /** Returns whether this process could open {@link #renderNode} when the topology was read. */
  public Access access() {
    return access;
  }

  /** Returns any line of the node's {@code properties} file. Values are unsigned. */
  public OptionalLong property(String name) {
    Long value = properties.get(name);
    return value == null ? OptionalLong.empty() : OptionalLong.of(value);
  }

  /**
   * Returns false if the driver says that its link to the processor lacks PCIe atomics, as in a
   * chipset's slot or a virtual machine. A kernel needs them to call the host, as for {@code
   * printf}.
   */
  public boolean hasPcieAtomics() {
    // The first link leads to the processor.
    long flags =
        Topology.properties(new File(folder, "io_links/0/properties")).getOrDefault("flags", 0L);
    return (flags & NO_ATOMICS) == 0;
  }

  private int number(String name) {
    return properties.getOrDefault(name, 0L).intValue();
  }

  @Override
  public String toString() {
    return "node " + node + " (" + processor().orElse("chip not reported") + " at " + pci() + ")";
  }
}
