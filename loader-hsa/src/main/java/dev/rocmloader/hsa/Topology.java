package dev.rocmloader.hsa;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rocmloader.core.internal.runtime.Machine;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The GPUs that AMD's kernel driver lists. Reading it needs no ROCm and opens no device.
 *
 * <p>This is the machine as it is, before {@link Visibility masks and overrides}.
 */
public final class Topology {
  // This class is on the path to native:N in a fresh JVM. It keeps to java.io, which is loaded
  // already, and has no lambda, stream or pattern.

  private final List<GpuNode> gpus = new ArrayList<>();
  private final List<Integer> unreadable = new ArrayList<>();
  private final boolean present;

  private Topology(File root) {
    File nodes = new File(root, "sys/class/kfd/kfd/topology/nodes");
    if (!nodes.isDirectory()) {
      nodes = new File(root, "sys/devices/virtual/kfd/kfd/topology/nodes");
    }
    String[] names = nodes.list();
    present = names != null;
    int runtimeNode = 0;
    for (int node : numbers(names == null ? new String[0] : names)) {
      Map<String, Long> properties = properties(new File(nodes, node + "/properties"));
      if (properties.isEmpty()) {
        unreadable.add(node);
      } else if (properties.getOrDefault("simd_count", 0L) == 0) {
        runtimeNode++;
      } else {
        GpuNode gpu =
            new GpuNode(
                root, new File(nodes, Integer.toString(node)), node, runtimeNode, properties);
        gpus.add(gpu);
        runtimeNode += gpu.access() == GpuNode.Access.OPEN ? 1 : 0;
      }
    }
  }

  /**
   * Reads the machine that the settings {@code sysroot}, {@code simulate} and {@code emulate} name,
   * or this one.
   */
  public static Topology read() {
    return read(Machine.sysroot());
  }

  /** Reads the {@code sys/} and {@code dev/} in a folder. With no driver there are no GPUs. */
  public static Topology read(Path sysroot) {
    return new Topology(sysroot.toFile());
  }

  /** Returns whether the driver is loaded, so that there is a topology at all. */
  public boolean present() {
    return present;
  }

  /** Returns the GPUs in the driver's order, with those that this process may not open. */
  public List<GpuNode> gpus() {
    return Collections.unmodifiableList(gpus);
  }

  /** Returns the numbers of the nodes that cannot be read, such as GPUs of another container. */
  public List<Integer> unreadableNodes() {
    return Collections.unmodifiableList(unreadable);
  }

  private static List<Integer> numbers(String[] names) {
    List<Integer> numbers = new ArrayList<>();
    for (String name : names) {
      int number = Visibility.plainNumber(name);
      if (number >= 0) {
        numbers.add(number);
      }
    }
    Collections.sort(numbers);
    return numbers;
  }

  /** Each line is a name and an unsigned number. A file that cannot be read has none. */
  static Map<String, Long> properties(File file) {
    String text;
    try (InputStream in = new FileInputStream(file)) {
      // A sysfs file is at most a page, and its reported length means nothing.
      text = new String(in.readNBytes(1 << 16), ISO_8859_1);
    } catch (IOException e) {
      return Map.of();
    }
    Map<String, Long> properties = new HashMap<>();
    for (String line : text.split("\n", -1)) {
      int space = line.indexOf(' ');
      try {
        if (space > 0) {
          String value = line.substring(space + 1).trim();
          properties.put(line.substring(0, space), Long.parseUnsignedLong(value));
        }
      } catch (NumberFormatException e) {
        // A later kernel may add a property that is not a number.
      }
    }
    return properties;
  }

  @Override
  public String toString() {
    return present ? gpus.toString() : "no driver";
  }
}
