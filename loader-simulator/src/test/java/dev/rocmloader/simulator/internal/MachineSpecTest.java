package dev.rocmloader.simulator.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachineSpecTest {
  @Test
  void partitionsDivideTheirCard() {
    assertThat(MachineSpec.parse("gfx1100, GFX942:partitions=2"))
        .extracting(
            SimulatedGpu::card,
            SimulatedGpu::partition,
            gpu -> gpu.board().computeUnits(),
            gpu -> gpu.board().xccs(),
            SimulatedGpu::memoryMib)
        .containsExactly(
            tuple(0, 0, 96, 1, 24L << 10),
            tuple(1, 0, 152, 4, 96L << 10),
            tuple(1, 1, 152, 4, 96L << 10));
  }

  @ParameterizedTest
  @CsvSource({"304, 8", "228, 6", "38, 1", "20, 1", "80, 4", "77, 1", "400, 4"})
  void diesFollowTheNumberOfComputeUnits(int computeUnits, int xccs) {
    assertThat(MachineSpec.parse("gfx942:cus=" + computeUnits).get(0).board().xccs())
        .isEqualTo(xccs);
  }

  @Test
  void countRepeatsACard() {
    assertThat(MachineSpec.parse("gfx942:count=8:partitions=8")).hasSize(64);
  }

  @Test
  void noneIsADriverWithoutGpus() {
    assertThat(MachineSpec.parse("none")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          gfx924                       | The chips are gfx900, gfx906
          gfx942,                      | "" is not a chip
          sm_90:future                 | "sm_90" is not a chip
          gfx942:cu=3                  | The options are count=N, cus=N
          gfx942:cus                   | "cus" is not an option
          gfx942:nouuid=1              | "nouuid=1" is not an option
          gfx942:cus=0                 | from 1 to 1024
          gfx942:cus=99999999999       | from 1 to 1024
          gfx942:cus=1:cus=2           | cus is given twice
          gfx942:partitions=3          | 304 CUs do not divide
          gfx1100:cus=7                | in pairs
          gfx942:count=17:partitions=8 | more than 128 GPUs
          """)
  void aWrongSpecIsQuotedWithWhatIsRight(String spec, String advice) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> MachineSpec.parse(spec))
        .withMessageContainingAll('"' + spec + '"', advice);
  }
}
