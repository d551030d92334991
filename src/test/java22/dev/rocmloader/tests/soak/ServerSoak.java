package dev.rocmloader.tests.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.RealRocm;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** What {@code scripts/soak server} runs. Its name keeps it out of an ordinary build. */
class ServerSoak {
  @Test
  void everyResultIsRightAndMemoryStaysFlat() {
    String report =
        Jvm.on(Jdk.PANAMA)
            .rocm(RealRocm.DEBIAN_7_2)
            .set("emulate", "gfx942")
            // With the heap resident from the start, what else grows is native.
            .option("-XX:TieredStopAtLevel=4", "-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch")
            .limit(Duration.ofMinutes(30))
            .run(Server.class, 48, 2)
            .succeeded()
            .out();
    System.out.print(report);
    assertThat(report).contains("10,000 virtual threads");
  }
}
