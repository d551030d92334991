package dev.rocmloader.tests.suites;

import dev.rocmloader.tests.suites.Outcomes.Kind;
import dev.rocmloader.tests.suites.Outcomes.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;

/** What scripts/sweep-suites runs. Arguments: the project, a seed, then suites and chips. */
final class SuiteSweep {
  private final Path project;
  private final Path output;
  private final long seed;
  private boolean unexplained;

  private SuiteSweep(Path project, long seed) throws IOException {
    this.project = project;
    this.seed = seed;
    output = Files.createDirectories(project.resolve("src/test/target/suites"));
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    SuiteSweep sweep = new SuiteSweep(Path.of(arguments[0]), Long.parseLong(arguments[1]));
    List<String> words = List.of(arguments).subList(2, arguments.length);
    List<String> chips = words.stream().filter(word -> word.startsWith("gfx")).toList();
    List<Suite> suites =
        words.stream()
            .filter(word -> !chips.contains(word))
            .map(word -> Suite.valueOf(word.toUpperCase(Locale.ROOT)))
            .toList();
    System.out.println(
        "| Suite | Chip | Launched a kernel | Passed | Ended by a check | Too slow | Failed |");
    for (Suite suite : suites.isEmpty() ? List.of(Suite.values()) : suites) {
      for (String chip : chips.isEmpty() ? suite.chips() : chips) {
        sweep.run(suite, chip);
      }
    }
    System.exit(sweep.unexplained ? 1 : 0);
  }

  private void run(Suite suite, String chip) throws IOException, InterruptedException {
    Path root = Path.of(System.getenv("ROCM_LOADER_TOOLS"), "debian-rocm-" + suite.root());
    List<String> run =
        Stream.of(
                project.resolve("scripts/with-rocm"),
                suite.root(),
                Path.of(System.getProperty("java.home"), "bin/java"),
                "-XX:TieredStopAtLevel=1",
                "-jar",
                project.resolve("loader-cli/target/rocm-loader.jar"),
                "run")
            .map(String::valueOf)
            .toList();
    // Each chip gets other tests.
    Random random = new Random(seed << 32 ^ (suite + chip).hashCode());
    List<Result> all = new ArrayList<>();
    List<String> lines = new ArrayList<>();
    for (List<String> words : suite.programs(root, random, output)) {
      TestProgram program = new TestProgram(run, chip, words);
      for (Result result : program.results(suite.tests(program.list(), random))) {
        all.add(result);
        String line =
            String.format(
                Locale.ROOT,
                "%s %s %s %s %s %s %.1fs %s",
                result.kind(),
                suite,
                chip,
                program.name(),
                result.test(),
                result.launched() ? "launched" : "idle",
                result.seconds(),
                result.detail());
        lines.add(line);
        if (result.kind().compareTo(Kind.SKIPPED) > 0 && Outcomes.cause(line).isEmpty()) {
          unexplained = true;
          System.err.println("Not in not-passing.txt: " + line);
        }
      }
    }
    Files.write(output.resolve(suite + "-" + chip + ".txt"), lines);
    unexplained |= all.isEmpty();
    List<Kind> kinds =
        all.stream()
            .filter(
                each ->
                    each.kind() != Kind.SKIPPED && (each.launched() || each.kind() != Kind.PASSED))
            .map(Result::kind)
            .toList();
    StringBuilder row =
        new StringBuilder("| " + suite + " | " + chip + " | " + kinds.size() + " |");
    for (Kind kind : List.of(Kind.PASSED, Kind.CHECKED, Kind.SLOW, Kind.FAILED)) {
      row.append(' ').append(kinds.stream().filter(kind::equals).count()).append(" |");
    }
    System.out.println(row);
  }
}
