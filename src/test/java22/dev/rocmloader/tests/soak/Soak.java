package dev.rocmloader.tests.soak;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * The soak, on whichever devices the settings give. It needs only the jars and a JDK. Each phase
 * runs in a JVM of its own, with a time limit. Usage: {@code Soak full|short}.
 */
public final class Soak {
  /** How much to do. */
  enum Size {
    FULL(1_000_000, 10_000, 200, 10_000, 100, 1200),
    SHORT(20_000, 500, 2, 1_000, 3, 120);

    final int launches;
    final int virtualThreads;
    final int compiles;
    final int shortLivedThreads;
    final int exits;
    final int secondsPerJvm;

    Size(int launches, int virtual, int compiles, int shortLived, int exits, int secondsPerJvm) {
      this.launches = launches;
      this.virtualThreads = virtual;
      this.compiles = compiles;
      this.shortLivedThreads = shortLived;
      this.exits = exits;
      this.secondsPerJvm = secondsPerJvm;
    }
  }

  private static final int SECONDS_PER_EXIT = 120;
  // With the heap resident from the start and one compiler, what grows is native.
  private static final List<String> STEADY =
      List.of(
          "-Xms32m",
          "-Xmx32m",
          "-XX:+AlwaysPreTouch",
          "-XX:+UseSerialGC",
          "-XX:TieredStopAtLevel=1");

  private final Size size;
  private final Path folder;

  private Soak(Size size, Path folder) {
    this.size = size;
    this.folder = folder;
  }

  public static void main(String[] arguments) throws Exception {
    if (arguments.length != 1 || !List.of("full", "short").contains(arguments[0])) {
      System.err.println("Usage: Soak full|short");
      System.exit(2);
    }
    Path folder = Files.createTempDirectory("soak-");
    new Soak(arguments[0].equals("full") ? Size.FULL : Size.SHORT, folder).run();
    // After a failure the folder stays, with any crash report.
    delete(folder.toFile());
  }

  /** The compilers of the JVMs that have exited may still be removing their own files. */
  private static void delete(File file) {
    File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
    Stream.ofNullable(children).flatMap(Stream::of).forEach(Soak::delete);
    file.delete();
  }

  private void run() throws Exception {
    long start = System.nanoTime();
    start = report(jvm(List.of(), Load.class, size.name(), 0, size.secondsPerJvm), start);
    start = report(jvm(STEADY, Churn.class, size.name(), 0, size.secondsPerJvm), start);
    report(exits(), start);
  }

  private static long report(String result, long start) {
    long now = System.nanoTime();
    System.out.printf("%s (%d s)%n", result.strip(), TimeUnit.NANOSECONDS.toSeconds(now - start));
    return now;
  }

  private String exits() throws Exception {
    int parallel = Math.max(2, Runtime.getRuntime().availableProcessors() / 2);
    List<String> quick = List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");
    ExecutorService pool = Executors.newFixedThreadPool(parallel);
    try {
      List<Future<String>> runs = new ArrayList<>();
      for (int i = 0; i < size.exits; i++) {
        String number = Integer.toString(i);
        int status = Exit.Way.of(i).status;
        runs.add(pool.submit(() -> jvm(quick, Exit.class, number, status, SECONDS_PER_EXIT)));
      }
      for (Future<String> run : runs) {
        run.get();
      }
      return runs.size() + " exits in the middle of work, all with the right status";
    } finally {
      pool.shutdownNow();
    }
  }

  private String jvm(List<String> options, Class<?> main, String argument, int status, int seconds)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(ProcessHandle.current().info().command().orElseThrow());
    command.addAll(options);
    for (String name : System.getProperties().stringPropertyNames()) {
      if (name.startsWith("rocm.loader.")) {
        command.add("-D" + name + "=" + System.getProperty(name));
      }
    }
    command.add("-Drocm.loader.cache=" + folder.resolve("cache"));
    // The compiler's files of an interrupted compile, and crash reports, land in the folder.
    command.add("-XX:ErrorFile=" + folder.resolve("crash-%p.log"));
    command.addAll(List.of("-XX:-UsePerfData", "--enable-native-access=ALL-UNNAMED"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName(), argument));
    Path out = Files.createTempFile(folder, "out-", ".txt");
    Path err = Files.createTempFile(folder, "err-", ".txt");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
    builder.environment().put("TMPDIR", folder.toString());
    Process process = builder.start();
    try {
      boolean ended = process.waitFor(seconds, TimeUnit.SECONDS);
      String printed = Files.readString(out);
      if (!ended || process.exitValue() != status || printed.contains("A fatal error")) {
        String how = ended ? "ended with status " + process.exitValue() : "hung";
        throw new AssertionError(
            String.format(
                "%s %s %s:%n%s%s",
                main.getSimpleName(), argument, how, printed, Files.readString(err)));
      }
      return printed;
    } finally {
      process.destroyForcibly();
    }
  }
}
