package dev.rocmloader.target.internal.types;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MangledNameTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "_Z5twicePf | twice(float*)",
        "_Z1kv | k()",
        "_ZN4blas5saxpyEifPKfPf | blas::saxpy(int, float, const float*, float*)",
        "_Z4copyPKdS0_PdS1_ | copy(const double*, const double*, double*, double*)",
        "_Z5storeIiLi7EEvPT_ | store<int, 7>(int*)",
        "_ZN12_GLOBAL__N_11kE3BoxIfEPS1_ | k(Box<float>, Box<float>*)",
        "_Z1kP15HIP_vector_typeIfLj4EE | k(float4*)",
        "_Z1kIZ4mainEUlvE_EvT_ | _Z1kIZ4mainEUlvE_EvT_",
        "plain | plain"
      })
  void aSymbolReadsAsItsSourceOrStaysAsItIs(String symbol, String readable) {
    assertThat(MangledName.readable(symbol)).isEqualTo(readable);
  }

  @Test
  void anyTextIsReadOrLeftAlone() {
    String letters = "NSIEJLTPRKADv_0123456789fitb";
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      StringBuilder symbol = new StringBuilder(i % 2 == 0 ? "_Z1k" : "_Z");
      random
          .ints(random.nextInt(12), 0, letters.length())
          .forEach(at -> symbol.append(letters.charAt(at)));
      assertThat(MangledName.readable(symbol.toString())).isNotNull();
    }
    String deep = "_Z1k" + "P".repeat(100_000) + "f";
    assertThat(MangledName.signature(deep)).isNull();
  }
}
