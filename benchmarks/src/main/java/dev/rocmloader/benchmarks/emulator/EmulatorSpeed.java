package dev.rocmloader.benchmarks.emulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** Runs each workload on each contender, one after the other, and prints a Markdown table. */
public final class EmulatorSpeed {
  /** One for each wave size. */
  private static final List<String> CHIPS = List.of("gfx942", "gfx1100");

  private static final int WHOLE_RUNS = 9;
  private static final String HEADER =
      """
      | Workload | Chip | PoCL | Baseline | Checks on | Checks off | Baseline, first | Checks on, first |
      | --- | --- | --- | --- | --- | --- | --- | --- |""";

  private record Times(double first, double warm) {
    static final Times NONE = new Times(Double.NaN, Double.NaN);
  }

  private final String withRocm;
  private final String folder;
  private final String current;
  private final String baseline;

  private EmulatorSpeed(String[] arguments) {
    withRocm = arguments[0];
    folder = arguments[1];
    current = arguments[2];
    baseline = arguments[3];
  }

  /**
   * Takes the path of scripts/with-rocm, an empty folder, the command's jar, that of an earlier
   * release or an empty word, and the workloads if not all are wanted.
   */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    List<Workload> workloads =
        arguments.length == 4
            ? List.of(Workload.values())
            : Arrays.stream(arguments, 4, arguments.length)
                .map(name -> Workload.valueOf(name.toUpperCase(Locale.ROOT)))
                .toList();
    System.out.printf(
        "Java %s on %d cores. Times are in milliseconds.%n%n",
        Runtime.version(), Runtime.getRuntime().availableProcessors());
    EmulatorSpeed speed = new EmulatorSpeed(arguments);
    speed.compare(workloads);
    speed.compareWholeRuns();
  }

  private void compare(List<Workload> workloads) throws IOException, InterruptedException {
    System.out.println(HEADER);
    double checked = 0;
    double unchecked = 0;
    for (Workload workload : workloads) {
      Times pocl = workload.isInOpenCl() ? time(java(current), "pocl", workload) : Times.NONE;
      for (String chip : CHIPS) {
        Times on = time(emulating(current, chip, "on"), "emulator", workload);
        Times off = time(emulating(current, chip, "off"), "emulator", workload);
        Times old =
            baseline.isEmpty()
                ? Times.NONE
                : time(emulating(baseline, chip, "on"), "emulator", workload);
        checked += Math.log(old.warm / on.warm);
        unchecked += Math.log(old.warm / off.warm);
        System.out.printf(
            "| %s | %s | %s |%n",
            workload.name().toLowerCase(Locale.ROOT),
            chip,
            DoubleStream.of(pocl.warm, old.warm, on.warm, off.warm, old.first, on.first)
                .mapToObj(EmulatorSpeed::figure)
                .collect(Collectors.joining(" | ")));
      }
    }
    if (!baseline.isEmpty()) {
      int rows = workloads.size() * CHIPS.size();
      System.out.printf(
          "%nTimes as fast as the baseline, as a geometric mean: %s with the checks, %s without%n",
          figure(Math.exp(checked / rows)), figure(Math.exp(unchecked / rows)));
    }
  }

  /** They take turns. The first run fills the compile cache, which the median leaves out. */
  private void compareWholeRuns() throws IOException, InterruptedException {
    List<String> jars = baseline.isEmpty() ? List.of(current) : List.of(current, baseline);
    double[][] times = new double[jars.size()][WHOLE_RUNS];
    for (int round = 0; round < WHOLE_RUNS; round++) {
      for (int i = 0; i < jars.size(); i++) {
        long start = System.nanoTime();
        run(emulating(jars.get(i), CHIPS.get(0), "on"), OneLaunch.class.getName());
        times[i][round] = (System.nanoTime() - start) / 1e6;
      }
    }
    for (int i = 0; i < jars.size(); i++) {
      Arrays.sort(times[i]);
      System.out.printf(
          "A whole JVM with one launch%s: %s%n",
          i == 0 ? "" : ", on the baseline", figure(times[i][WHOLE_RUNS / 2]));
    }
  }

  private List<String> emulating(String jar, String chip, String checks) {
    List<String> command = new ArrayList<>(List.of(withRocm, "7.2"));
    command.addAll(java(jar));
    command.addAll(
        List.of(
            "-Drocm.loader.platform=amd",
            "-Drocm.loader.emulate=" + chip,
            "-Drocm.loader.checks=" + checks));
    return command;
  }

  private static List<String> java(String jar) {
    return List.of(
        System.getProperty("java.home") + "/bin/java",
        "--enable-native-access=ALL-UNNAMED",
        "-cp",
        jar + ":" + System.getProperty("java.class.path"));
  }

  private Times time(List<String> java, String contender, Workload workload)
      throws IOException, InterruptedException {
    double[] times =
        run(java, Contender.class.getName(), contender, workload.name(), folder)
            .lines()
            .mapToDouble(line -> Double.parseDouble(line.substring(line.indexOf(' '))))
            .toArray();
    return new Times(times[0], times[times.length - 1]);
  }

  private static String run(List<String> java, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(java);
    command.addAll(List.of(arguments));
    Process process = new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IllegalStateException(command + " failed.\n" + output);
    }
    return output;
  }

  private static String figure(double value) {
    return Double.isNaN(value)
        ? ""
        : String.format(Locale.ROOT, value < 1 ? "%.2f" : value < 20 ? "%.1f" : "%,.0f", value);
  }
}
