package dev.rocmloader.hsa;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The forms of the kernel's files. What HIP makes of masks is tested against HIP itself. */
class TopologyTest {
  @TempDir Path root;

  private Path folder(Object node) throws IOException {
    return Files.createDirectories(root.resolve("sys/class/kfd/kfd/topology/nodes/" + node));
  }

  private void gpu(int node, String lines) throws IOException {
    String common = "simd_count 240\nsimd_per_cu 4\ndrm_render_minor " + (127 + node) + "\n";
    Files.writeString(folder(node).resolve("properties"), common + lines);
    Files.createFile(
        Files.createDirectories(root.resolve("dev/dri")).resolve("renderD" + (127 + node)));
  }

  private GpuNode only() {
    assertThat(Topology.read(root).gpus()).hasSize(1);
    return Topology.read(root).gpus().get(0);
  }

  @Test
  void aMachineWithoutTheDriverHasNoTopology() {
    assertThat(Topology.read(root).present()).isFalse();
    assertThat(Topology.read(root).gpus()).isEmpty();
  }

  @Test
  void nodesAreSortedAsNumbersAndCpusAreLeftOut() throws IOException {
    Files.writeString(folder(0).resolve("properties"), "cpu_cores_count 8\nsimd_count 0\n");
    for (int node : new int[] {10, 2, 9, 1}) {
      gpu(node, "");
    }
    assertThat(Topology.read(root).gpus()).extracting(GpuNode::node).containsExactly(1, 2, 9, 10);
  }

  @ParameterizedTest
  @CsvSource({"90010, gfx90a", "90402, gfx942", "100300, gfx1030", "110501, gfx1151"})
  void theTargetVersionNamesTheChip(int version, String chip) throws IOException {
    gpu(1, "gfx_target_version " + version + "\n");
    assertThat(only().processor()).contains(chip);
  }

  @Test
  void anOldKernelGivesSizesButNoChip() throws IOException {
    gpu(1, "location_id 49417\n");
    assertThat(only().processor()).isEmpty();
    assertThat(only().uuid()).isEmpty();
    assertThat(only().computeUnits()).isEqualTo(60);
    assertThat(only().xccs()).isEqualTo(1);
    assertThat(only().pci()).isEqualTo("0000:c1:01.1");
  }

  @ParameterizedTest
  @CsvSource({"18446744073709551614, GPU-fffffffffffffffe", "171, GPU-00000000000000ab"})
  void theUuidIsUnsignedAndPadded(String id, String uuid) throws IOException {
    gpu(1, "unique_id " + id + "\n");
    assertThat(only().uuid()).contains(uuid);
  }

  @Test
  void whatCannotBeReadIsSkippedAndNamed() throws IOException {
    folder(1);
    folder("power");
    Files.writeString(folder(2).resolve("properties"), "");
    gpu(3, "name Radeon\n\nlonely\nnum_xcc 8");
    assertThat(only().xccs()).isEqualTo(8);
    assertThat(Topology.read(root).unreadableNodes()).containsExactly(1, 2);
  }

  @Test
  void aGpuWithoutARenderNodeIsListedButTakesNoOrdinal() throws IOException {
    gpu(1, "");
    gpu(2, "");
    Files.delete(root.resolve("dev/dri/renderD128"));
    Topology topology = Topology.read(root);
    assertThat(topology.gpus())
        .extracting(GpuNode::access)
        .containsExactly(GpuNode.Access.ABSENT, GpuNode.Access.OPEN);
    assertThat(Visibility.of(topology, Map.of("ROCR_VISIBLE_DEVICES", "0")).devices())
        .extracting(GpuNode::node)
        .containsExactly(2);
  }
}
