package dev.rocmloader.tests.isolation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import org.junit.jupiter.api.Test;

class PanamaTest {
  @Test
  void rawPanamaWorksInTheNamespace() {
    jvm().runChecks(PanamaChecks.class).succeeded();
  }

  @Test
  void withoutTheAnchorsThreadsAnUpcallCrashesOrNeverDetaches() {
    assertThat(Natives.withoutAnchorFile(jvm(), "threads.c").run(PanamaChecks.class))
        .matches(
            outcome ->
                outcome.status() == 139 || outcome.all().matches("(?s).*(SIGSEGV|attached: 40).*"));
  }

  private static Jvm jvm() {
    return Natives.standIn(Jdk.PANAMA)
        .option("-Dhazards=" + Natives.library("hazards"))
        .option("-Dsignatures=" + Natives.library("signatures"));
  }
}
