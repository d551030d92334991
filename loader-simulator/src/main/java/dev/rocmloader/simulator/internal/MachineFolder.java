package dev.rocmloader.simulator.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rocmloader.simulator.internal.SimulatedGpu.Access;
import dev.rocmloader.simulator.internal.SimulatedGpu.Trait;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Writes what the kernel would show of a machine: the driver's topology and its device files. */
final class MachineFolder {
  private static final String TOPOLOGY = "sys/class/kfd/kfd/topology/";

  private static final int AMD_VENDOR = 0x1002;
  private static final int DOORBELL_TYPE_2 = 0x2000;
  private static final int SRAM_ECC = 0x400_0000;
  private static final int DEBUG_FIRMWARE = 0x2000_0000;
  private static final int SHARED_VIRTUAL_MEMORY = 0x800_0000;
  private static final int PCI_EXPRESS = 2;
  private static final int LINK_ENABLED = 1;
  private static final int NO_ATOMICS = 0xc;
  private static final int PUBLIC_HEAP = 1;
  private static final int PRIVATE_HEAP = 2;
  private static final int DATA_CACHE_OF_A_CU = 9;

  private final File root;
  private final Set<File> folders = new HashSet<>();

  private MachineFolder(Path root) {
    this.root = root.toFile();
    folders.add(this.root);
  }

  /** Fills an empty folder. What it writes is removed when the JVM exits. */
  static void write(Path root, List<SimulatedGpu> gpus) throws IOException {
    MachineFolder folder = new MachineFolder(root);
    folder.file("dev/kfd", "");
    folder.file(TOPOLOGY + "generation_id", "1\n");
    folder.file(TOPOLOGY + "system_properties", "platform_oem 0\n");
    StringBuilder list = new StringBuilder();
    int links = 0;
    for (int index = 0; index < gpus.size(); index++) {
      folder.gpu(index, gpus);
      if (!gpus.get(index).has(Trait.SMALLBAR)) {
        folder.link(0, "io_links/" + links++, index + 1, gpus.get(index));
      }
      list.append(describe(index, gpus.get(index)));
    }
    folder.cpu(links);
    folder.file("simulated-gpus", list.toString());
  }

  /** A line for machine.c, with what the driver knows and the topology does not say. */
  private static String describe(int index, SimulatedGpu gpu) {
    Board board = gpu.board();
    return String.join(
        " ",
        Integer.toString(gpuId(index)),
        Integer.toString(renderMinor(index)),
        Integer.toString(location(gpu)),
        Integer.toString(board.family()),
        board.integrated() ? "1" : "0",
        board.isRdna() ? "0" : "1",
        Long.toString(gpu.memoryMib() << 20),
        "Simulated",
        board.chip().concat("\n"));
  }

  private static int gpuId(int index) {
    return 1000 + index;
  }

  /** The PCI bus, device and function. A partition shows as a function of its card. */
  private static int location(SimulatedGpu gpu) {
    return (gpu.card() + 1) << 8 | gpu.partition();
  }

  private static int renderMinor(int index) {
    return 128 + index;
  }

  private void cpu(int links) throws IOException {
    file(node(0, "gpu_id"), "0\n");
    new Properties()
        .put("cpu_cores_count", Runtime.getRuntime().availableProcessors())
        .put("simd_count", 0)
        .put("mem_banks_count", 1)
        .put("caches_count", 0)
        .put("io_links_count", links)
        .put("p2p_links_count", 0)
        .put("cpu_core_id_base", 0)
        .put("max_engine_clk_ccompute", 3000)
        .write(node(0, "properties"));
    memoryBank(0, 0, 64L << 30);
  }

  private void gpu(int index, List<SimulatedGpu> all) throws IOException {
    SimulatedGpu gpu = all.get(index);
    int node = index + 1;
    if (gpu.access() == Access.UNREADABLE) {
      file(node(node, "gpu_id"), "");
      file(node(node, "properties"), "");
      return;
    }
    if (gpu.access() == Access.OPEN) {
      file("dev/dri/renderD" + renderMinor(index), "");
    }
    Board board = gpu.board();
    int simdsPerCu = board.isRdna() ? 2 : 4;
    int arraysPerEngine = board.isRdna() ? 2 : 1;
    int arrays = 4 * board.xccs();
    long firstSimd = 0x8000_0000L + ((long) node << 12);
    file(node(node, "gpu_id"), gpuId(index) + "\n");
    new Properties()
        .put("cpu_cores_count", 0)
        .put("simd_count", (long) board.computeUnits() * simdsPerCu)
        .put("mem_banks_count", 1)
        .put("caches_count", 2)
        .put("io_links_count", 1)
        // Without this line, the runtime takes all GPUs for linked.
        .put("p2p_links_count", linkPeers(index, all))
        .put("simd_id_base", firstSimd)
        .put("max_waves_per_simd", board.wavesPerSimd())
        .put("lds_size_in_kb", board.ldsKib())
        .put("wave_front_size", board.isRdna() ? 32 : 64)
        .put("array_count", arrays)
        .put("simd_arrays_per_engine", arraysPerEngine)
        .put("cu_per_simd_array", (board.computeUnits() + arrays - 1) / arrays)
        .put("simd_per_cu", simdsPerCu)
        .put("max_slots_scratch_cu", 32)
        .put("gfx_target_version", board.targetVersion())
        .put("vendor_id", AMD_VENDOR)
        // No product has this id, so an old runtime cannot take the chip's name from its own list.
        .put("device_id", 0x5100)
        .put("location_id", location(gpu))
        .put("domain", 0)
        .put("drm_render_minor", renderMinor(index))
        .put("num_sdma_engines", 2)
        .put("num_sdma_queues_per_engine", 8)
        .put("num_cp_queues", 24)
        .put(
            "num_gws",
            gpu.has(Trait.NOCOOPERATIVE)
                ? 0
                : 64) // Without these, HIP refuses cooperative launches.
        .put("max_engine_clk_fcompute", 2100)
        .put("fw_version", 600)
        .put("capability", capabilities(gpu))
        .put("unique_id", gpu.has(Trait.NOUUID) ? 0 : uniqueId(gpu.card()))
        .put("num_xcc", board.xccs())
        .write(node(node, "properties"));
    memoryBank(node, gpu.has(Trait.SMALLBAR) ? PRIVATE_HEAP : PUBLIC_HEAP, gpu.memoryMib() << 20);
    cache(node, 1, 32, firstSimd);
    cache(node, 2, 4096, firstSimd);
    link(node, "io_links/0", 0, gpu);
  }

  private static int capabilities(SimulatedGpu gpu) {
    return DOORBELL_TYPE_2
        | DEBUG_FIRMWARE
        | (gpu.board().hasSramEcc() ? SRAM_ECC : 0)
        | (gpu.has(Trait.HMM) ? SHARED_VIRTUAL_MEMORY : 0);
  }

  /** Returns how many links it wrote. */
  private int linkPeers(int index, List<SimulatedGpu> all) throws IOException {
    int links = 0;
    for (int other = 0; other < all.size(); other++) {
      if (other != index && all.get(index).linksTo(all.get(other))) {
        link(index + 1, "p2p_links/" + links++, other + 1, all.get(index));
      }
    }
    return links;
  }

  /** Has its top bit set, as half of real ones do, and differs from the others at both ends. */
  private static long uniqueId(int card) {
    return (0x80L + card) << 56 | 0x51_0000_0000_0000L | card;
  }

  private void memoryBank(int node, int heapType, long bytes) throws IOException {
    new Properties()
        .put("heap_type", heapType)
        .put("size_in_bytes", bytes)
        .put("width", 256)
        .put("mem_clk_max", 1600)
        .write(node(node, "mem_banks/0/properties"));
  }

  private void cache(int node, int level, int kib, long firstSimd) throws IOException {
    new Properties()
        .put("processor_id_low", firstSimd)
        .put("level", level)
        .put("size", kib)
        .put("cache_line_size", 128)
        .put("type", DATA_CACHE_OF_A_CU)
        .write(node(node, "caches/" + (level - 1) + "/properties"));
  }

  private void link(int from, String name, int to, SimulatedGpu gpu) throws IOException {
    new Properties()
        .put("type", PCI_EXPRESS)
        .put("node_from", from)
        .put("node_to", to)
        .put("weight", from == 0 || to == 0 ? 20 : 40)
        .put("flags", LINK_ENABLED | (gpu.has(Trait.NOATOMICS) ? NO_ATOMICS : 0))
        .write(node(from, name + "/properties"));
  }

  private static String node(int node, String file) {
    return TOPOLOGY + "nodes/" + node + "/" + file;
  }

  /** With java.io, which a fresh JVM has loaded already. */
  private void file(String name, String text) throws IOException {
    File file = new File(root, name);
    folder(file.getParentFile());
    file.deleteOnExit();
    try (OutputStream out = new FileOutputStream(file)) {
      out.write(text.getBytes(ISO_8859_1));
    }
  }

  /** Files are deleted in the reverse of the order they were named in, so parents come first. */
  private void folder(File folder) throws IOException {
    if (folders.add(folder)) {
      folder(folder.getParentFile());
      folder.deleteOnExit();
      if (!folder.mkdir()) {
        throw new IOException("cannot create " + folder);
      }
    }
  }

  private final class Properties {
    private final StringBuilder text = new StringBuilder();

    Properties put(String key, long value) {
      text.append(key).append(' ').append(Long.toUnsignedString(value)).append('\n');
      return this;
    }

    void write(String name) throws IOException {
      file(name, text.toString());
    }
  }
}
