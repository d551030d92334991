package dev.rocmloader.tests.devices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.rocmloader.hsa.Agent;
import dev.rocmloader.hsa.GpuNode;
import dev.rocmloader.hsa.Hsa;
import dev.rocmloader.hsa.MemoryPool;
import dev.rocmloader.hsa.Topology;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.tests.harness.RealRocm;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Runs on {@link #MACHINE}, which has more agents than the first list that collects them. */
class HsaChecks {
  static final String MACHINE = "gfx90a:count=2:partitions=8,gfx1030:nouuid";

  private static List<Agent> gpus() {
    return Hsa.agents().stream().filter(agent -> agent.kind() == Agent.Kind.GPU).toList();
  }

  @Test
  void theHostComesFirstAndHasAPoolForKernelArguments() {
    Agent host = Hsa.agents().get(0);
    assertThat(host.kind()).isEqualTo(Agent.Kind.CPU);
    assertThat(host.pci()).isEmpty();
    assertThat(host.isas()).isEmpty();
    assertThat(host.pools()).anyMatch(pool -> pool.holdsArguments() && pool.fineGrained());
  }

  @Test
  void theTopologyAgreesWithHsa() {
    List<GpuNode> nodes = Topology.read().gpus();
    assertThat(nodes).hasSize(17);
    assertThat(gpus())
        .extracting(Agent::name, Agent::pci, Agent::uuid, Agent::computeUnits, Agent::waveSize)
        .containsExactlyElementsOf(
            nodes.stream()
                .map(
                    node ->
                        tuple(
                            node.processor().orElseThrow(),
                            Optional.of(node.pci()),
                            node.uuid(),
                            node.computeUnits(),
                            node.waveSize()))
                .toList());
  }

  @Test
  void gpusGiveTheirIsaAndFigures() {
    Agent first = gpus().get(0);
    Agent last = gpus().get(16);
    assertThat(first.isas()).containsExactly(TargetId.parse("gfx90a:sramecc+:xnack-"));
    // From 6.4, HSA also lists the generic target that a chip belongs to.
    assertThat(last.isas())
        .map(TargetId::toString)
        .isEqualTo(
            RealRocm.current().isAtLeast(RealRocm.DEBIAN_6_4)
                ? List.of("gfx1030", "gfx10-3-generic")
                : List.of("gfx1030"));
    assertThat(List.of(first, last))
        .extracting(Agent::productName, Agent::xccs)
        .containsExactly(tuple("Simulated gfx90a", 1), tuple("Simulated gfx1030", 1));
    assertThat(Hsa.agents()).allMatch(Agent::simulated);
  }

  @Test
  void everyGpuShowsItsMemoryAndLds() {
    assertThat(gpus())
        .allSatisfy(
            gpu ->
                assertThat(gpu.pools())
                    .extracting(MemoryPool::segment, MemoryPool::size, MemoryPool::allocatable)
                    .contains(
                        tuple(MemoryPool.Segment.GROUP, 65536L, false),
                        tuple(
                            MemoryPool.Segment.GLOBAL,
                            (gpu.waveSize() == 64 ? 8L : 16L) << 30,
                            true)));
  }
}
