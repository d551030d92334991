package dev.rocmloader.tests.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What scripts/soak runs. Its name keeps it out of an ordinary build. */
@Execution(ExecutionMode.SAME_THREAD)
class FullSoak {
  static Stream<Variant> chosen() {
    return Arrays.stream(System.getProperty("soak.variants").split(" "))
        .map(name -> Variant.valueOf(name.replaceAll("[-.]", "_").toUpperCase(Locale.ROOT)));
  }

  @ParameterizedTest
  @MethodSource("chosen")
  void nothingCrashesHangsOrIsLost(Variant variant) {
    String report =
        variant.jvm().limit(Duration.ofMinutes(30)).run(Soak.class, "full").succeeded().out();
    System.out.print(variant + "\n" + report.indent(2));
    assertThat(report).contains("1,000,200 launches", "10,000 short-lived", "100 exits");
  }
}
