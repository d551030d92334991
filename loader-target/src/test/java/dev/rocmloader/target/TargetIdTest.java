package dev.rocmloader.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TargetIdTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      gfx942                                       | gfx942
      '  GFX90A:XNACK- '                           | gfx90a:xnack-
      gfx942:xnack-:sramecc+                       | gfx942:sramecc+:xnack-
      amdgcn-amd-amdhsa:gfx942                     | gfx942
      amdgcn-amd-amdhsa--gfx942:sramecc-           | gfx942:sramecc-
      amdgcn-amd-amdhsa-unknown-gfx1100            | gfx1100
      amdgcn-amd-amdhsa--gfx10-3-generic           | gfx10-3-generic
      gfx9-4-generic:xnack+                        | gfx9-4-generic:xnack+
      amdgpu9.42-amd-amdhsa                        | gfx942
      amdgpu9.0a-amd-amdhsa--gfx90a:xnack+         | gfx90a:xnack+
      amdgpu-amd-amdhsa--gfx1171                   | gfx1171
      amdgpu10.3-amd-amdhsa                        | gfx10-3-generic
      amdgpu11-amd-amdhsa-unknown-gfx1154          | gfx1154
      amdgpu12.50s-amd-amdhsa                      | gfx1250-strict
      SM_90                                        | sm_90
      nvptx64-nvidia-cuda--sm_100f                 | sm_100f
      sm_130a                                      | sm_130a
      """)
  void everySpellingPrintsCanonically(String text, String canonical) {
    assertThat(TargetId.parse(text))
        .hasToString(canonical)
        .isEqualTo(TargetId.parse(canonical))
        .hasSameHashCodeAs(TargetId.parse(canonical));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      gfx924                | Did you mean gfx942?
      gxf1100               | Did you mean gfx1100?
      gfx943                | Did you mean gfx942?
      942                   | Did you mean gfx942?
      gfx11generic          | Did you mean gfx11-generic?
      sm90                  | Did you mean sm_90?
      pentium               | such as gfx942
      ''                    | names no chip
      gfx1100:xnack+        | gfx1100 has no xnack
      gfx900:sramecc-       | gfx900 has no sramecc
      gfx942:xnack          | needs a sign
      gfx942:xnack+:xnack-  | set twice
      gfx942:wave64+        | is not a feature
      gfx942:               | is not a feature
      gfx94x                | packages, not a chip. Write gfx942.
      gfx94X-dcgpu          | Write gfx942.
      gfx950-dcgpu          | Write gfx950.
      gfx110X-all           | gfx1100, gfx1101, gfx1102, gfx1103, or gfx11-generic for them all
      gfx90a;gfx942         | on its own: "gfx90a" and "gfx942".
      gfx90a:xnack-, gfx942 | on its own: "gfx90a:xnack-" and "gfx942".
      gfx90a gfx942         | on its own: "gfx90a" and "gfx942".
      amdgcnspirv           | SPIR-V
      amdgcn-amd-amdhsa     | names no chip
      amdgpu9.42-amd-amdhsa--gfx90a | is for gfx942, not gfx90a
      sm_90:xnack+          | no features
      """)
  void aMistakeIsQuotedWithItsRemedy(String text, String remedy) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TargetId.parse(text))
        .withMessageContaining('"' + text + '"')
        .withMessageContaining(remedy);
  }

  @Test
  void aRuntimeMayReportWhatTheTableLacks() {
    assertThat(TargetId.parseLenient("gfx1410:xnack-:novel+:odd")).hasToString("gfx1410:xnack-");
    assertThat(TargetId.parseLenient("amdgpu14.10x-amd-amdhsa--gfx1410-lax"))
        .hasToString("gfx1410-lax");
    assertThat(TargetId.parseLenient("gfx13-1-generic").isGeneric()).isTrue();
    assertThatIllegalArgumentException().isThrownBy(() -> TargetId.parseLenient("gfx"));
  }

  @ParameterizedTest
  @CsvSource({
    "gfx90a, gfx90a:sramecc+:xnack-, true",
    "gfx90a:xnack+, gfx90a, true",
    "gfx90a:xnack+, gfx90a:xnack-, false",
    "gfx90a:sramecc-, gfx90a:sramecc+:xnack-, false",
    "gfx1100, gfx1101, false",
    "gfx11-generic, gfx1151, true",
    "gfx11-generic, gfx1155, true",
    "gfx11-7-generic, gfx1172, true",
    "gfx13-generic, gfx1310, true",
    "gfx1250, gfx1250-strict, false",
    "gfx1250:sramecc+, gfx1250:sramecc-, false",
    "gfx1250, gfx1250:sramecc+, true",
    "gfx12-5-generic, gfx1250-strict, false",
    "gfx12-5-generic, gfx1250-lax, false",
    "gfx11-generic, gfx1170, false",
    "gfx1100, gfx11-generic, false",
    "gfx9-generic, gfx90c, true",
    "gfx9-generic, gfx90a, false",
    "gfx9-4-generic:xnack+, gfx950:xnack-, false",
    "gfx12-generic, gfx1250, false",
    "gfx12-generic, gfx1300, false",
    "sm_80, sm_86, true",
    "sm_86, sm_80, false",
    "sm_80, sm_90, false",
    "sm_90a, sm_90, true",
    "sm_100a, sm_103, false",
    "sm_100f, sm_103, true",
    "sm_90, gfx90a, false"
  })
  void codeRunsOnItsChipOrFamilyUnlessAFeatureConflicts(String code, String device, boolean runs) {
    assertThat(TargetId.parse(code).runsOn(TargetId.parseLenient(device))).isEqualTo(runs);
  }

  @Test
  void anyTextEitherRoundTripsOrIsRefused() {
    String[] pieces = {
      "gfx", "sm_", "9", "0", "42", "a", "f", "-", "-generic", ":", "xnack+", " ", "11"
    };
    Random random = new Random(1);
    int accepted = 0;
    for (int i = 0; i < 20_000; i++) {
      StringBuilder text = new StringBuilder(pieces[random.nextInt(2)]);
      random.ints(random.nextInt(5), 0, pieces.length).forEach(n -> text.append(pieces[n]));
      TargetId id;
      try {
        id = TargetId.parseLenient(text.toString());
      } catch (IllegalArgumentException e) {
        assertThat(e).hasMessageStartingWith("Invalid target");
        continue;
      }
      accepted++;
      assertThat(TargetId.parseLenient(id.toString())).isEqualTo(id);
      assertThat(id.runsOn(id)).isTrue();
      assertThat(ArchInfo.of(id).waveSize()).isIn(32, 64);
    }
    assertThat(accepted).isGreaterThan(100);
  }
}
