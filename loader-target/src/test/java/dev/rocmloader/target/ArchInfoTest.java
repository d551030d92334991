package dev.rocmloader.target;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.target.internal.chips.Figures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The table's rows are checked against clang and comgr in the process tests. */
class ArchInfoTest {
  private static ArchInfo of(String target) {
    return ArchInfo.of(TargetId.parseLenient(target));
  }

  @ParameterizedTest
  @CsvSource({
    "gfx951, gfx950",
    "gfx1155, gfx1154",
    "gfx1000, gfx1010",
    "gfx1300, gfx1310",
    "gfx1400, gfx1310",
    "gfx942-lax, gfx942"
  })
  void aChipBeyondTheTableBorrowsFromItsNearestRelative(String chip, String relative) {
    assertThat(of(chip).known()).isFalse();
    assertThat(of(relative).known()).isTrue();
    assertThat(of(chip).target()).hasToString(chip);
    assertThat(of(chip).toString().replace(chip, relative)).isEqualTo(of(relative).toString());
  }

  @Test
  void aGenericFamilyPromisesNoMoreThanAnyMemberHas() {
    for (TargetId family : TargetId.known().stream().filter(TargetId::isGeneric).toList()) {
      ArchInfo promised = ArchInfo.of(family);
      assertThat(TargetId.known().stream().filter(chip -> !chip.isGeneric() && family.runsOn(chip)))
          .isNotEmpty()
          .allSatisfy(
              chip -> {
                ArchInfo member = ArchInfo.of(chip);
                assertThat(member.features().containsAll(promised.features())).isTrue();
                assertThat(member.vgprsPerSimd()).isGreaterThanOrEqualTo(promised.vgprsPerSimd());
                assertThat(member.ldsPerWorkgroup())
                    .isGreaterThanOrEqualTo(promised.ldsPerWorkgroup());
              });
    }
  }

  @Test
  void onlyRdnaCountsComputeUnitsInPairs() {
    assertThat(of("gfx1100").computeUnits()).isEqualTo(2 * of("gfx1100").multiprocessors());
    assertThat(of("gfx942").computeUnits()).isEqualTo(of("gfx942").multiprocessors());
  }

  @Test
  void aDevicesFiguresReplaceTheTablesWithoutChangingIt() {
    ArchInfo table = of("gfx942");
    ArchInfo device = table.with(new Figures(64, 8, 4, 65536, 65536, 304, 304, 8));
    assertThat(device.computeUnits()).isEqualTo(304);
    assertThat(device.features()).isEqualTo(table.features());
    assertThat(device).isNotEqualTo(table);
    assertThat(table).isEqualTo(of("gfx942")).hasSameHashCodeAs(of("gfx942"));
  }

  @Test
  void nvidiaHasWarpsOf32AndNoScalarRegisters() {
    ArchInfo hopper = of("sm_90a");
    assertThat(hopper.known()).isTrue();
    assertThat(hopper.waveSize() * hopper.wavesPerSimd() * hopper.simdsPerMultiprocessor())
        .isEqualTo(2048);
    assertThat(hopper.sgprsPerSimd()).isZero();
    assertThat(hopper.features()).isEmpty();
    assertThat(of("sm_200").known()).isFalse();
  }
}
