package dev.rocmloader.tests.sources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.target.TargetId;
import org.junit.jupiter.api.Test;

/** A ROCm that has neither HIP's headers nor clang's. */
class HeaderlessChecks {
  private static final TargetId TARGET = TargetId.parse("gfx942");

  @Test
  void theStandardLibraryAndAMemberNamedLikeABasicTypeWork() {
    String source =
        """
        #include <algorithm>
        #include <stdio.h>
        #include <stdlib.h>
        struct Traits { typedef unsigned int uint32_t; };
        __global__ void k(uint32_t *p) { printf("%u\\n", std::min(p[0], p[1])); }
        """;
    assertThat(Hiprtc.compile(source, TARGET).log()).isEmpty();
  }

  @Test
  void hostCodeNamesThePackage() {
    assertThatThrownBy(
            () -> Hiprtc.compile("__global__ void k() {}\nint main() { k<<<1, 1>>>(); }", TARGET))
        .hasMessageContainingAll("host code", "libamdhip64-dev");
  }
}
