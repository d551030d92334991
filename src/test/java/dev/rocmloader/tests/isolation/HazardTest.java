package dev.rocmloader.tests.isolation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.Outcome;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each hazard of a second libc, on a small library: with the fix, and then without it. */
class HazardTest {
  @Test
  void anyThreadMayUseTheCtypeTables() {
    assertThat(fixed("guardedCtype")).isEqualTo("1");
    assertThat(run(Natives.standIn(Jdk.JNA), "guardedCtype").succeeded().out()).isEqualTo("1");
    assertCrashed(run(jvm(), "unguardedCtype"), "is_letter|isalpha");
  }

  @ParameterizedTest
  @ValueSource(strings = {"posixThreadCallsHost", "c11ThreadCallsHost"})
  void threadsMadeInTheNamespaceMayCallTheHost(String scenario) {
    assertThat(fixed(scenario)).isEqualTo("1");
    assertCrashed(without("threads.c", scenario), "isalpha");
  }

  @ParameterizedTest
  @ValueSource(strings = {"posixKeyIsInUse", "c11KeyIsInUse"})
  void aNewThreadKeyIsNotOneThatTheJvmUses(String scenario) {
    assertThat(fixed(scenario)).isEqualTo("false");
    assertThat(without("keys.c", scenario).out()).isEqualTo("true");
  }

  @Test
  void aDeadThreadLeavesNoMallocCacheBehind() {
    assertThat(Long.parseLong(fixed("megabytesLostToDeadThreads"))).isLessThan(20);
    assertThat(Long.parseLong(without("malloc.c", "megabytesLostToDeadThreads").out()))
        .isGreaterThan(60);
  }

  @Test
  void theHostsReplacementAllocatorServesTheNamespace() {
    Path checker = Needs.file(Path.of("/usr/lib/x86_64-linux-gnu/libc_malloc_debug.so.0"));
    Outcome checked =
        run(jvm().env("LD_PRELOAD", checker).env("MALLOC_CHECK_", 3), "overrunByOneByte");
    assertThat(checked.err()).contains("free(): invalid pointer");
    assertThat(fixed("overrunByOneByte")).isEqualTo("unnoticed");
  }

  @Test
  void aDyingThreadDestroysItsThreadLocals() {
    assertThat(fixed("threadLocalsDestroyed")).isEqualTo("3");
    assertThat(without("thread_locals.c", "threadLocalsDestroyed").out()).isEqualTo("0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sigaction", "signal"})
  void theJvmKeepsItsSignalHandlers(String scenario) {
    assertThat(fixed(scenario)).isEqualTo("0 caught");
    assertThat(without("signals.c", scenario).status()).isEqualTo(70);
  }

  @Test
  void aThreadGetsNoSignalStackFromTheNamespace() {
    assertThat(fixed("signalStack")).isEqualTo("0");
    assertThat(without("signals.c", "signalStack").out()).isEqualTo("1");
  }

  @Test
  void exitDestroysNothingThatAThreadStillUses() {
    assertThat(fixed("exitDuringWork")).isEqualTo("exiting");
    assertThat(without("exit.c", "exitDuringWork").status()).isEqualTo(71);
  }

  @Test
  void theHostsSetenvLeavesTheNamespacesEnvironmentAlone() {
    Jvm fixed = jvm().env("MALLOC_PERTURB_", 165);
    assertThat(run(fixed, "environmentAfterSetenv").succeeded().out()).isEqualTo("1");
    Jvm control = Natives.withoutAnchorFile(jvm(), "environment.c").env("MALLOC_PERTURB_", 165);
    assertCrashed(run(control, "environmentAfterSetenv"), "getenv");
  }

  @Test
  void aGlobalDlopenStaysInTheNamespaceAndUsesItsCallersRunpath() {
    assertThat(fixed("globalDlopen")).isEqualTo("1");
    assertCrashed(without("dlopen.c", "globalDlopen"), "ld-linux");
  }

  @Test
  void streamsAreFlushedAtExit() {
    assertThat(run(jvm(), "unflushedOutput")).isEqualTo(new Outcome(0, "written", "buffered"));
    assertThat(without("stdio.c", "unflushedOutput")).isEqualTo(new Outcome(0, "written", ""));
  }

  @Test
  void streamsAreLocked() {
    assertThat(fixed("putcOvertakesFlush")).isEqualTo("0");
    assertThat(without("stdio.c", "putcOvertakesFlush").out()).isEqualTo("1");
  }

  @Test
  void aForkInTheNamespaceIsTheHosts() {
    assertThat(fixed("fork")).isEqualTo("child 7, host handlers 1");
    assertThat(without("fork.c", "fork").out()).endsWith("host handlers 0");
  }

  @Test
  void aForkInTheHostRunsTheNamespacesHandlers() {
    assertThat(fixed("hostForkRunsHandlers")).isEqualTo("1");
    assertThat(without("fork.c", "hostForkRunsHandlers").out()).isEqualTo("0");
  }

  @Test
  void jnaSeesErrnoOnlyThroughTheViewThatSharesIt() {
    assertThat(run(Natives.standIn(Jdk.JNA), "errnoThroughJna").succeeded().out())
        .isEqualTo("true false");
  }

  @Test
  void lookingUpFreeGivesTheAnchorsWhereDlsymWouldNot() {
    assertThat(fixed("whoseFree")).isEqualTo("true false");
  }

  static void assertCrashed(Outcome outcome, String frame) {
    assertThat(outcome.status()).as(outcome.all()).isNotZero();
    assertThat(outcome.all()).contains("SIGSEGV").containsPattern("# C .*(" + frame + ")");
  }

  private static Jvm jvm() {
    return Natives.standIn(Jdk.PANAMA);
  }

  private static String fixed(String scenario) {
    return run(jvm(), scenario).succeeded().out();
  }

  private static Outcome without(String file, String scenario) {
    return run(Natives.withoutAnchorFile(jvm(), file), scenario);
  }

  private static Outcome run(Jvm jvm, String scenario) {
    return jvm.run(Hazards.class, scenario, Natives.library("hazards"));
  }
}
