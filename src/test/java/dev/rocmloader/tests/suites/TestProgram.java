package dev.rocmloader.tests.suites;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.rocmloader.tests.suites.Outcomes.Kind;
import dev.rocmloader.tests.suites.Outcomes.Result;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One of AMD's test programs, or ggml's, run through {@code rocm-loader run}.
 *
 * @param run the command up to its settings
 */
record TestProgram(List<String> run, String chip, List<String> words) {
  private static final int LIMIT_SECONDS = Integer.getInteger("suites.limit", 10);
  private static final int START_SECONDS = 120;
  private static final String END = "\0";
  private static final Pattern START = Pattern.compile("\\[ RUN +]|Device memory:|unit tests");

  /** Debian's alternatives would have chosen a BLAS. */
  private static final Map<String, String> VARIABLES =
      Map.of(
          "GTEST_LISTENER", "PASS_LINE_IN_LOG",
          "OMP_NUM_THREADS", "1",
          "OPENBLAS_NUM_THREADS", "1",
          "LD_LIBRARY_PATH", "/usr/lib/x86_64-linux-gnu/openblas-pthread");

  String name() {
    String path = words.stream().filter(word -> word.startsWith("/usr/")).findFirst().orElseThrow();
    return path.substring(path.lastIndexOf('/') + 1);
  }

  private Framework framework() {
    return Framework.of(name());
  }

  /** The tests, in the order in which they run. */
  List<String> list() throws IOException {
    List<String> tests = new ArrayList<>();
    String suite = "";
    Process process = start("on", framework().listing);
    CompletableFuture.delayedExecutor(START_SECONDS, SECONDS)
        .execute(() -> process.descendants().forEach(ProcessHandle::destroyForcibly));
    for (String line : (Iterable<String>) process.inputReader(ISO_8859_1).lines()::iterator) {
      String first = line.strip().split(" ", 2)[0];
      if (framework() == Framework.THRUST) {
        tests.add(first);
      } else if (framework() == Framework.GGML) {
        if (line.contains("SUPPORTED") && !line.contains("NOT SUPPORTED")) {
          tests.add(line.substring(0, line.lastIndexOf("):") + 1).strip());
        }
      } else if (!line.startsWith(" ")) {
        suite = first;
      } else if (suite.endsWith(".") && !(suite + first).contains("DISABLED_")) {
        tests.add(suite + first);
      }
    }
    return tests.stream().distinct().toList();
  }

  /** Those that a check has ended run again without the checks, to see whether they are right. */
  List<Result> results(List<String> tests) throws IOException, InterruptedException {
    List<Result> results = new ArrayList<>(results(tests, "on"));
    List<String> ended =
        results.stream().filter(each -> each.kind() == Kind.CHECKED).map(Result::test).toList();
    for (Result again : results(ended, "off")) {
      results.replaceAll(
          first ->
              !first.test().equals(again.test()) || again.kind() == Kind.PASSED
                  ? first
                  : new Result(
                      first.test(),
                      again.kind() == Kind.SLOW ? Kind.SLOW : Kind.FAILED,
                      true,
                      first.seconds(),
                      first.detail() + " Without checks: " + again.detail()));
    }
    return results;
  }

  private List<Result> results(List<String> tests, String checks)
      throws IOException, InterruptedException {
    List<String> left = new ArrayList<>(tests);
    List<Result> results = new ArrayList<>();
    while (!left.isEmpty()) {
      Process process = start(checks, framework().running(left));
      try {
        follow(linesOf(process), left, results);
      } finally {
        // The command removes its files once the program has ended.
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.waitFor();
      }
    }
    return results;
  }

  /** Until all have ended, or one has hung or ended the program. */
  private void follow(BlockingQueue<String> lines, List<String> left, List<Result> results)
      throws InterruptedException {
    long began = System.nanoTime();
    int limit = START_SECONDS;
    boolean launched = false;
    String fault = null;
    String printed = "";
    while (!left.isEmpty()) {
      String line = lines.poll(began + SECONDS.toNanos(limit) - System.nanoTime(), NANOSECONDS);
      double seconds = (System.nanoTime() - began) / 1e9;
      if (line == null || line.equals(END) || seconds > limit) {
        Kind kind = fault != null ? Kind.CHECKED : END.equals(line) ? Kind.FAILED : Kind.SLOW;
        results.add(
            new Result(left.remove(0), kind, launched, seconds, fault != null ? fault : printed));
        return;
      }
      Matcher end = framework().end.matcher(line);
      if (line.contains("rocm-loader: Running")) {
        launched = true;
      } else if (line.contains("rocm-loader: The kernel")) {
        fault = fault != null ? fault : line.substring(line.indexOf("was ended"));
      } else if (START.matcher(line).find()) {
        began = System.nanoTime();
        limit = LIMIT_SECONDS;
        printed = "";
      } else if (end.find()) {
        String test = end.group("test");
        Kind kind =
            switch (end.group("outcome")) {
              case "OK", "PASS" -> Kind.PASSED;
              case "SKIPPED", "KNOWN FAILURE", "not supported" -> Kind.SKIPPED;
              default -> Kind.FAILED;
            };
        if (left.remove(test)) {
          results.add(
              new Result(
                  test,
                  fault != null ? Kind.CHECKED : kind,
                  launched,
                  seconds,
                  fault != null ? fault : kind == Kind.FAILED ? printed + line : ""));
        }
        began = System.nanoTime();
        launched = false;
        fault = null;
        printed = "";
      } else if (printed.length() < 500) {
        printed += line.strip() + ' ';
      }
    }
  }

  private Process start(String checks, List<String> arguments) throws IOException {
    List<String> command = new ArrayList<>(run);
    command.addAll(
        List.of(
            "--verbose",
            "--set",
            "emulate=" + chip,
            "--set",
            "checks=" + checks,
            "--",
            "stdbuf",
            "-oL"));
    command.addAll(words);
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(VARIABLES);
    return builder.start();
  }

  private static BlockingQueue<String> linesOf(Process process) {
    BlockingQueue<String> lines = new LinkedBlockingQueue<>();
    Thread reader =
        new Thread(
            () -> {
              try {
                process.inputReader(ISO_8859_1).lines().forEach(lines::add);
              } finally {
                lines.add(END);
              }
            });
    reader.setDaemon(true);
    reader.start();
    return lines;
  }
}
