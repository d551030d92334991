package dev.rocmloader.tests.compile;

import static dev.rocmloader.tests.compile.WorkerChecks.CDNA;
import static dev.rocmloader.tests.compile.WorkerChecks.PLAIN;
import static dev.rocmloader.tests.compile.WorkerChecks.await;
import static dev.rocmloader.tests.compile.WorkerChecks.endless;
import static dev.rocmloader.tests.compile.WorkerChecks.workers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.core.Rocm;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.core.internal.runtime.Worker;
import dev.rocmloader.core.internal.runtime.WorkerPool;
import dev.rocmloader.hip.CompileException;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.Outcome;
import dev.rocmloader.tests.harness.RealRocm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Compiles in worker processes, and what happens where there can be none. */
class WorkerTest {
  @TempDir Path folder;

  @TestFactory
  Stream<DynamicNode> onEachRocm() {
    return Stream.of(RealRocm.DEBIAN_7_2, RealRocm.CONDA_6_3, RealRocm.DEBIAN_5_2)
        .map(
            rocm ->
                DynamicContainer.dynamicContainer(
                    rocm.version,
                    Jvm.on(rocm == RealRocm.CONDA_6_3 ? Jdk.JNA : Jdk.PANAMA)
                        .rocm(rocm)
                        .option("-XX:ActiveProcessorCount=2")
                        .set("cache", newFolder())
                        .env("CPATH", newFolder())
                        .env("AMD_COMGR_CACHE", 0)
                        .env("TMPDIR", newFolder())
                        .checks(WorkerChecks.class, HeaderChecks.class)));
  }

  @TestFactory
  Stream<DynamicTest> onNvrtc() {
    return Jvm.on(Jdk.PANAMA)
        .set("platform", "nvidia")
        .set("path", Needs.conda("cuda-13"))
        .set("cache", newFolder())
        .checks(HeaderChecks.class);
  }

  @Test
  void workersEndWhenIdleAndWithAJvmThatIsKilled() {
    Path temporary = newFolder();
    Outcome outcome = on72().env("TMPDIR", temporary).run(Killed.class);
    assertThat(outcome.status()).as(outcome.all()).isEqualTo(128 + 9);
    // A second worker finds the kernels' types, and each removes its own folder.
    List<Path> workers = outcome.out().lines().map(pid -> Path.of("/proc", pid, "exe")).toList();
    assertThat(workers).isNotEmpty();
    await(() -> workers.stream().noneMatch(Files::exists));
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void aJobThatWritesAfterItWasStoppedLeavesNothing() {
    Path temporary = newFolder();
    on72().env("TMPDIR", temporary).run(WritesLate.class).succeeded();
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void aFullTmpdirIsNamed() {
    Path full = newFolder();
    Jvm jvm = on72().env("TMPDIR", full).mounting("tmpfs", "size=64k", "none", full);
    assertThat(jvm.run(Compiles.class).succeeded().out()).contains(full + " is full", "TMPDIR");
  }

  @Test
  void aHomeFolderThatIsFullOrUnnameableOnlyCostsTheCache() {
    Path full = newFolder();
    // The harness's folder for comgr's cache is unset again, so that comgr would use the home.
    Jvm jvm =
        on72()
            .set("cache", "")
            .env("LC_ALL", "C")
            .under(
                "sh",
                "-c",
                "export HOME=\"$0/$(printf 'zo\\303\\253')\"; mkdir \"$HOME\"; java=$1; shift;"
                    + " unset AMD_COMGR_CACHE_DIR XDG_CACHE_HOME;"
                    + " exec \"$java\" \"-Duser.home=$HOME\" \"$@\"",
                full.toString())
            .mounting("tmpfs", "size=4k", "none", full);
    Outcome outcome = jvm.run(Compiles.class).succeeded();
    assertThat(outcome.out()).isEqualTo("in a worker\n");
    assertThat(outcome.err()).containsOnlyOnce("Compiling without the cache");
  }

  @Test
  void withoutAWorkerATimeLimitStillEndsTheWait() {
    assertThat(withoutWorkers().run(Limited.class).succeeded().out()).isEqualTo("ended\n");
  }

  @Test
  void withoutAWorkerItSaysSoOnceAndCompilesHere() {
    Outcome outcome = withoutWorkers().run(Twice.class).succeeded();
    assertThat(outcome.out()).isEqualTo("in this process\nin this process\n");
    assertThat(outcome.err()).containsOnlyOnce("no worker can be started");
  }

  @Test
  void theSettingKeepsOrdinaryCompilesInTheProcess() {
    Outcome outcome = on72().run(InProcess.class).succeeded();
    assertThat(outcome.out()).isEqualTo("in this process\n");
    assertThat(outcome.err()).doesNotContain("worker");
  }

  private static Jvm withoutWorkers() {
    // The JDK starts every process through this program.
    Path helper = Jdk.PANAMA.home().resolve("lib/jspawnhelper");
    return on72().mounting("none", "bind", "/dev/null", helper);
  }

  private static Jvm on72() {
    return Jvm.on(Jdk.PANAMA).rocm(RealRocm.DEBIAN_7_2);
  }

  private Path newFolder() {
    try {
      return Files.createTempDirectory(folder, "folder ");
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  static class Compiles {
    public static void main(String... unused) {
      try {
        Hiprtc.compile(PLAIN, CDNA);
        System.out.println(workers().isEmpty() ? "in this process" : "in a worker");
      } catch (CompileException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  static class InProcess {
    public static void main(String[] unused) {
      Rocm.configure().set("compiler", "in-process").apply();
      Compiles.main();
      for (String fatal : List.of("-fstack-usage", "-ftime-report")) {
        try {
          Hiprtc.compile(PLAIN, CDNA, fatal);
        } catch (CompileException e) {
          assertThat(e).hasMessageContaining(fatal);
        }
      }
    }
  }

  static class Twice {
    public static void main(String[] unused) {
      Compiles.main();
      Compiles.main();
    }
  }

  static class Limited {
    public static void main(String[] unused) {
      Duration ample = Duration.ofHours(1);
      assertThat(Hiprtc.source(PLAIN).timeLimit(ample).target(CDNA).compile().bytes()).isNotEmpty();
      assertThatThrownBy(Hiprtc.source("oops").timeLimit(ample).target(CDNA)::compile)
          .isInstanceOf(CompileException.class)
          .hasMessageContaining("oops");
      assertThatThrownBy(endless().timeLimit(Duration.ofMillis(300)).target(CDNA)::compile)
          .isInstanceOf(CompileException.class)
          .hasMessageContaining("time limit of 300 ms")
          .hasCauseInstanceOf(TimeoutException.class);
      System.out.println("ended");
    }
  }

  static class WritesLate {
    public static void main(String[] unused) throws Exception {
      Thread caller = Thread.currentThread();
      CompletableFuture<Void> stopped = new CompletableFuture<>();
      CompletableFuture<Thread> writer = new CompletableFuture<>();
      Function<Worker, Boolean> job =
          worker -> {
            caller.interrupt();
            stopped.join();
            assertThat(worker.folder().resolve("late").toFile().mkdirs()).isTrue();
            return writer.complete(Thread.currentThread());
          };
      WorkerPool pool = new WorkerPool(1, Duration.ofSeconds(1));
      assertThatThrownBy(
              () -> pool.run(NativeRuntime.installation(), "", Duration.ofMinutes(1), job))
          .hasRootCauseInstanceOf(InterruptedException.class);
      assertThat(Thread.interrupted()).isTrue();
      stopped.complete(null);
      writer.get(1, TimeUnit.MINUTES).join();
    }
  }

  static class Killed {
    public static void main(String[] unused) throws Exception {
      WorkerPool pool = new WorkerPool(1, Duration.ofMillis(100));
      int during =
          pool.run(
              NativeRuntime.installation(), "", Duration.ofMinutes(1), any -> workers().size());
      assertThat(during).isEqualTo(1);
      await(() -> workers().isEmpty());

      new Thread(WorkerChecks.endless().target(CDNA)::compile).start();
      await(() -> workers().stream().anyMatch(WorkerChecks::isCompiling));
      workers().forEach(worker -> System.out.println(worker.pid()));
      new ProcessBuilder("sh", "-c", "kill -9 " + ProcessHandle.current().pid()).start().waitFor();
    }
  }
}
