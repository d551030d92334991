package dev.rocmloader.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImageChoiceTest {
  private static GpuBinary offering(String targets) {
    return GpuBinary.of(
        Crafted.join(
            Arrays.stream(targets.split(" "))
                .map(t -> Crafted.bundle(Crafted.codeObject(t), "hipv4-amdgcn-amd-amdhsa--" + t))
                .toArray(byte[][]::new)));
  }

  @ParameterizedTest
  @CsvSource({
    "gfx90a gfx90a:xnack- gfx90a:xnack+, gfx90a:sramecc+:xnack-, gfx90a:xnack-",
    "gfx90a:xnack- gfx90a:sramecc+:xnack-, gfx90a:sramecc+:xnack-, gfx90a:sramecc+:xnack-",
    "gfx90a:xnack+ gfx90a, gfx90a:xnack-, gfx90a",
    "gfx90a:xnack+ gfx90a, gfx90a, gfx90a",
    "gfx11-generic gfx1100, gfx1100, gfx1100",
    "gfx11-generic gfx1100, gfx1101, gfx11-generic",
    "gfx9-4-generic:sramecc+:xnack- gfx942, gfx942:sramecc+:xnack-, gfx942",
    "gfx942:xnack+ gfx9-4-generic, gfx942:xnack-, gfx9-4-generic"
  })
  void theMostSpecificImageWinsInEitherOrder(String offered, String device, String chosen) {
    List<String> targets = Arrays.asList(offered.split(" "));
    for (int order = 0; order < 2; order++) {
      Collections.reverse(targets);
      assertThat(offering(String.join(" ", targets)).select(TargetId.parse(device)).target())
          .hasToString(chosen);
    }
  }

  @Test
  void aMissListsTheDeviceAndWhatIsOnOffer() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> offering("gfx90a:xnack+ gfx1100").select(TargetId.parse("gfx90a:xnack-")))
        .withMessageContainingAll("on gfx90a:xnack-", "gfx1100, gfx90a:xnack+");
  }

  @Test
  void spirvIsExplainedAndLosesToMachineCode() {
    byte[] spirv =
        Crafted.bundle(new byte[] {3, 2, 0x23, 7}, "hip-spirv64-amd-amdhsa--amdgcnspirv");
    byte[] generic =
        Bundles.bundle(
            Map.of(TargetId.parse("gfx11-generic"), Crafted.codeObject("gfx11-generic")));
    GpuBinary both = GpuBinary.of(Crafted.join(spirv, generic));
    assertThat(both.select(TargetId.parse("gfx1100")).target()).hasToString("gfx11-generic");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> both.select(TargetId.parse("gfx942")))
        .withMessageContainingAll("amdgcnspirv is SPIR-V", "Compile for gfx942");
  }

  @Test
  void aMislabelledOrTruncatedImageIsNeverHandedOut() {
    String id = "hipv4-amdgcn-amd-amdhsa--gfx942";
    TargetId device = TargetId.parse("gfx942");
    assertThatExceptionOfType(BinaryFormatException.class)
        .isThrownBy(
            () -> GpuBinary.of(Crafted.bundle(Crafted.codeObject("gfx1100"), id)).select(device))
        .withMessageContaining("labelled gfx942 holds code for gfx1100");
    byte[] cut = Arrays.copyOf(Crafted.codeObject("gfx942"), 130);
    assertThatExceptionOfType(BinaryFormatException.class)
        .isThrownBy(() -> GpuBinary.of(Crafted.bundle(cut, id)).select(device))
        .withMessageContaining("truncated");
  }
}
