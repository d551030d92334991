package dev.rocmloader.tests.isolation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.Outcome;
import dev.rocmloader.tests.harness.RealRocm;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each hazard of a second libc, on a small library: with the fix, and then without it. */
class HazardTest {
  /** The value of MALLOC_CHECK_ at which glibc stops at a damaged block. */
  private static final int REPORT_AND_ABORT = 3;

  /** For MALLOC_PERTURB_. Eight of these bytes are no address, so a stale pointer faults. */
  private static final int FILLS_FREED_MEMORY = 0xa5;

  @Test
  void anyThreadMayUseTheCtypeTables() {
    assertThat(fixed("guardedCtype")).isEqualTo("true");
    assertThat(run(Natives.standIn(Jdk.JNA), "guardedCtype").succeeded().out()).isEqualTo("true");
    assertCrashed(run(jvm(), "unguardedCtype"), "is_letter|isalpha");
  }

  @ParameterizedTest
  @ValueSource(strings = {"posixThreadCallsHost", "c11ThreadCallsHost"})
  void threadsMadeInTheNamespaceMayCallTheHost(String scenario) {
    assertThat(fixed(scenario)).isEqualTo("true");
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
    // Resident memory also moves with the JVM's own work, so neither side is exact.
    long allCaches = Hazards.THREADS * Hazards.MALLOC_CACHE_BYTES;
    assertThat(Long.parseLong(fixed("bytesLostToDeadThreads"))).isLessThan(allCaches / 10);
    assertThat(Long.parseLong(without("malloc.c", "bytesLostToDeadThreads").out()))
        .isCloseTo(allCaches, withinPercentage(20));
  }

  @Test
  void theHostsReplacementAllocatorServesTheNamespace() {
    Path checker = Needs.file(Path.of("/usr/lib/x86_64-linux-gnu/libc_malloc_debug.so.0"));
    Outcome checked =
        run(
            jvm().env("LD_PRELOAD", checker).env("MALLOC_CHECK_", REPORT_AND_ABORT),
            "overrunByOneByte");
    assertThat(checked.err()).contains("free(): invalid pointer");
    assertThat(fixed("overrunByOneByte")).isEqualTo("unnoticed");
  }

  @Test
  void aDyingThreadDestroysItsThreadLocals() {
    assertThat(fixed("threadLocalsDestroyed")).asInt().isEqualTo(Hazards.THREADS);
    assertThat(without("thread_locals.c", "threadLocalsDestroyed").out()).asInt().isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"sigaction", "signal"})
  void theJvmKeepsItsSignalHandlers(String scenario) {
    assertThat(fixed(scenario)).isEqualTo("accepted, caught");
    assertThat(without("signals.c", scenario).status()).isEqualTo(Hazards.HANDLER_REPLACED);
  }

  @Test
  void aThreadGetsNoSignalStackFromTheNamespace() {
    assertThat(fixed("signalStack")).isEqualTo("false");
    assertThat(without("signals.c", "signalStack").out()).isEqualTo("true");
  }

  @Test
  void exitDestroysNothingThatAThreadStillUses() {
    assertThat(fixed("exitDuringWork")).isEqualTo("exiting");
    assertThat(without("exit.c", "exitDuringWork").status()).isEqualTo(Hazards.DESTROYED_IN_USE);
  }

  @Test
  void theHostsSetenvLeavesTheNamespacesEnvironmentAlone() {
    Jvm fixed = jvm().env("MALLOC_PERTURB_", FILLS_FREED_MEMORY);
    assertThat(run(fixed, "environmentAfterSetenv").succeeded().out()).isEqualTo("true");
    Jvm control =
        Natives.withoutAnchorFile(jvm(), "environment.c")
            .env("MALLOC_PERTURB_", FILLS_FREED_MEMORY);
    // What the freed array holds by then depends on whether the JVM has reused it.
    assertThat(run(control, "environmentAfterSetenv"))
        .satisfiesAnyOf(
            stale -> assertCrashed(stale, "getenv"),
            stale -> assertThat(stale.succeeded().out()).isEqualTo("false"));
  }

  @Test
  void aGlobalDlopenStaysInTheNamespaceAndUsesItsCallersRunpath() {
    assertThat(fixed("globalDlopen")).isEqualTo("true");
    assertCrashed(without("dlopen.c", "globalDlopen"), "ld-linux");
  }

  @Test
  void streamsAreFlushedAtExit() {
    assertThat(run(jvm(), "unflushedOutput")).isEqualTo(new Outcome(0, "written", "buffered"));
    assertThat(without("stdio.c", "unflushedOutput")).isEqualTo(new Outcome(0, "written", ""));
  }

  @Test
  void streamsAreLocked() {
    assertThat(fixed("putcOvertakesFlush")).isEqualTo("false");
    assertThat(without("stdio.c", "putcOvertakesFlush").out()).isEqualTo("true");
  }

  @Test
  void aForkInTheNamespaceIsTheHosts() {
    assertThat(fixed("fork")).isEqualTo("child allocated, host handlers run: 1");
    assertThat(without("fork.c", "fork").out()).endsWith("host handlers run: 0");
  }

  @Test
  void aForkInTheHostRunsTheNamespacesHandlers() {
    assertThat(fixed("hostForkRunsHandlers")).isEqualTo("handlers run: 1");
    assertThat(without("fork.c", "hostForkRunsHandlers").out()).isEqualTo("handlers run: 0");
  }

  @Test
  void jnaSeesErrnoOnlyThroughTheViewThatSharesIt() {
    assertThat(run(Natives.standIn(Jdk.JNA), "errnoThroughJna").succeeded().out())
        .isEqualTo("sharing: true, plain: false");
  }

  @Test
  void lookingUpFreeGivesTheAnchorsWhereDlsymWouldNot() {
    assertThat(fixed("whoseFree")).isEqualTo("looked up: true, dlsym: false");
  }

  /** The fixes lean on how glibc works inside, and ROCm 7.2 comes with a much newer one. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "guardedCtype",
        "posixThreadCallsHost",
        "c11ThreadCallsHost",
        "posixKeyIsInUse",
        "c11KeyIsInUse",
        "threadLocalsDestroyed",
        "sigaction",
        "signalStack",
        "exitDuringWork",
        "environmentAfterSetenv",
        "globalDlopen",
        "unflushedOutput",
        "putcOvertakesFlush",
        "fork",
        "hostForkRunsHandlers"
      })
  void theFixesHoldOnTheNewestGlibc(String scenario) {
    Jvm newest = jvm().rocm(RealRocm.DEBIAN_7_2).set("path", Natives.standInRocm());
    assertThat(run(newest.env("MALLOC_PERTURB_", FILLS_FREED_MEMORY), scenario).succeeded())
        .isEqualTo(run(jvm(), scenario));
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
