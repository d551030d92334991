package dev.rocmloader.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.runtime.Machine;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.core.internal.runtime.SimulatedDriver;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs one contender once, always in a new process. Results are nanoseconds per operation. */
final class Contenders {
  private final Path baselines;
  private final Path scratch;
  private final Path code;
  private final List<String> jvmOptions = new ArrayList<>();
  private final boolean simulated = Hip.device(0).info().simulated();

  /** The folder has the compiled baseline.c and cupy_work.py. */
  Contenders(Path baselines, Path scratch) throws IOException {
    this.baselines = baselines;
    this.scratch = scratch;
    code =
        Files.write(
            scratch.resolve("saxpy.bin"),
            Hiprtc.compile(Work.SAXPY, Hip.device(0).target()).bytes());
    jvmOptions.add("--enable-native-access=ALL-UNNAMED");
    jvmOptions.add("-Dbenchmark.code=" + code);
    System.setProperty("benchmark.code", code.toString());
    jvmOptions.add("-Drocm.loader.cache=" + scratch.resolve("cache"));
    if (simulated) {
      Files.write(scratch.resolve("simulator.so"), simulator().library());
    }
  }

  boolean simulated() {
    return simulated;
  }

  Callable<Double> jmh(String benchmark, int threads, String... options) {
    List<String> all = new ArrayList<>(jvmOptions);
    all.add("--sun-misc-unsafe-memory-access=allow");
    all.addAll(List.of(options));
    var settings =
        new OptionsBuilder()
            .include("\\." + benchmark + "$")
            .mode(Mode.Throughput)
            .timeUnit(TimeUnit.NANOSECONDS)
            .threads(threads)
            .forks(Work.sized(1, 0))
            .warmupIterations(Work.sized(2, 0))
            .warmupTime(TimeValue.milliseconds(simulated ? 1000 : 400))
            .measurementIterations(Work.sized(5, 1))
            .measurementTime(TimeValue.milliseconds(Work.sized(200, 1)))
            .jvmArgs(all.toArray(String[]::new))
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT)
            .build();
    return () ->
        1 / new Runner(settings).runSingle().getPrimaryResult().getStatistics().getPercentile(50);
  }

  Callable<Double> c(String name) {
    Path runtime = NativeRuntime.installation().libraries().get(Role.RUNTIME);
    Map<String, String> variables = new HashMap<>();
    if (simulated) {
      variables.putAll(simulator().environment(Machine.sysroot()));
      variables.put("LD_PRELOAD", scratch.resolve("simulator.so").toString());
    }
    return () -> number(variables, List.of(baselines.resolve("baseline"), name, runtime, code));
  }

  Callable<Double> cupy() {
    return () -> number(Map.of(), cupy("launch"));
  }

  Figures cupyService() {
    return new Figures(() -> output(Map.of(), cupy("service")));
  }

  private List<Object> cupy(String work) {
    return List.of("python3", baselines.resolve("cupy_work.py"), work, code);
  }

  Figures service() {
    Path library = baselines.resolve("baseline.so");
    return new Figures(() -> output(Map.of(), java(List.of(), Service.class, library)));
  }

  Figures figures(Class<?> main, String... options) {
    return new Figures(() -> output(Map.of(), java(List.of(options), main)));
  }

  Callable<Double> oneShot(String name) {
    return () -> number(Map.of(), java(List.of(), OneShot.class, name));
  }

  /** Gives a ratio to a compile in the process. comgr's own cache would answer in place of both. */
  Callable<Double> compiles(String target) {
    return () -> number(Map.of("AMD_COMGR_CACHE", "0"), java(List.of(), Compiles.class, target));
  }

  /** Gives a ratio to C, not a time. */
  Callable<Double> paired(String name, String... options) {
    Path library = baselines.resolve("baseline.so");
    return () -> number(Map.of(), java(List.of(options), Paired.class, name, library));
  }

  /** Gives a ratio, not a time. */
  Callable<Double> modules(int kernels, String baseline) {
    return () ->
        number(Map.of(), java(List.of(), Modules.class, String.valueOf(kernels), baseline));
  }

  Callable<Double> forks(int count) {
    return () -> number(Map.of(), java(List.of(), Forks.class, String.valueOf(count)));
  }

  /** The simulated machine is written beforehand, so that only the call itself is timed. */
  Callable<Double> freshJvm(String name, String gpus) {
    Path machine = simulator().createMachine(gpus);
    String driver =
        name.equals("processor")
            ? "-Drocm.loader.sysroot=" + machine
            : "-Drocm.loader.preload=" + scratch.resolve("simulator.so");
    return () ->
        number(
            simulator().environment(machine),
            java(
                List.of("-Drocm.loader.simulate=", "-Drocm.loader.emulate=", driver),
                OneShot.class,
                name));
  }

  private List<Object> java(List<String> options, Class<?> main, Object... arguments) {
    List<Object> words =
        new ArrayList<>(List.of(Path.of(System.getProperty("java.home"), "bin/java")));
    words.addAll(jvmOptions);
    words.addAll(options);
    words.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    words.addAll(List.of(arguments));
    return words;
  }

  private static SimulatedDriver simulator() {
    return ServiceLoader.load(SimulatedDriver.class).findFirst().orElseThrow();
  }

  private static double number(Map<String, String> variables, List<?> words)
      throws IOException, InterruptedException {
    String output = output(variables, words);
    return Double.parseDouble(output.substring(output.lastIndexOf('\n') + 1));
  }

  /** Starting ROCm anew for each would take minutes. The words are a class and its arguments. */
  private static String inThisJvm(List<String> words) throws IOException {
    PrintStream usual = System.out;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      Object arguments = words.subList(1, words.size()).toArray(String[]::new);
      Class.forName(words.getFirst()).getMethod("main", String[].class).invoke(null, arguments);
      return printed.toString(UTF_8).strip();
    } catch (ReflectiveOperationException e) {
      throw new IOException(words + " failed: " + e.getCause(), e);
    } finally {
      System.setOut(usual);
    }
  }

  private static String output(Map<String, String> variables, List<?> words)
      throws IOException, InterruptedException {
    int classPath = words.indexOf("-cp");
    if (Work.BRIEF && classPath >= 0 && !variables.containsKey("ROCM_SIMULATOR_ROOT")) {
      return inThisJvm(words.stream().skip(classPath + 2).map(String::valueOf).toList());
    }
    ProcessBuilder builder = new ProcessBuilder(words.stream().map(String::valueOf).toList());
    builder.environment().putAll(variables);
    Process process = builder.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    if (process.waitFor() != 0) {
      throw new IOException(words + " ended with status " + process.exitValue() + ": " + output);
    }
    return output;
  }
}
