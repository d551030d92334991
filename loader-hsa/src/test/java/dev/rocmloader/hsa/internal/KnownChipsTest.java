package dev.rocmloader.hsa.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KnownChipsTest {
  @ParameterizedTest
  @CsvSource({
    "libamdhip64.so.5.2.21153, 502",
    "libamdhip64.so.6.3.42134-9a63ab0, 603",
    "libamdhip64.so.7.10.0, 710",
    "libamdhip64.so.7, 700",
    "libamdhip64.so, 0",
    "libamdhip64.so.7-custom, 0",
    "amdhip64_6.dll, 0"
  })
  void theReleaseIsReadFromTheFileName(String file, int release) {
    assertThat(KnownChips.release(file)).isEqualTo(release);
  }
}
