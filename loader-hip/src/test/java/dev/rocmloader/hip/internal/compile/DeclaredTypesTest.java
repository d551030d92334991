package dev.rocmloader.hip.internal.compile;

import static dev.rocmloader.hip.internal.compile.ParameterType.FLOATING;
import static dev.rocmloader.hip.internal.compile.ParameterType.INTEGER;
import static dev.rocmloader.hip.internal.compile.ParameterType.OTHER;
import static dev.rocmloader.hip.internal.compile.ParameterType.POINTER_TO_CONST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.target.TargetId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DeclaredTypesTest {
  private final DeclaredTypes types =
      new DeclaredTypes(
          new UserSource(
              "k.hip",
              SourceText.of(
                  """
                  extern "C" __global__ __launch_bounds__(64) void plain(
                      const unsigned long long n, // rows (all), then\r
                      double /* int, */ a, const float *__restrict__ x, size_t) {}
                  template <class T> __global__ void vague(T a, integer b, float4 c, long double d) {}
                  #if WIDE
                  __global__ void either(double a) {}
                  #else
                  __global__ void either(long a) {}
                  #endif
                  """),
              null,
              Map.of(),
              List.of()),
          TargetId.parse("gfx942"),
          List.of());

  @Test
  void aGlanceKnowsOnlyWhatTheTextPlainlySays() {
    assertThat(types.glance("plain")).containsExactly(INTEGER, FLOATING, POINTER_TO_CONST, INTEGER);
    assertThat(types.glance("vague<int>")).containsExactly(OTHER, OTHER, OTHER, OTHER);
    assertThat(types.glance("either")).isEmpty();
    assertThat(types.glance("lain")).isEmpty();
  }
}
