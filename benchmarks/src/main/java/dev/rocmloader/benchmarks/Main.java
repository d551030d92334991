package dev.rocmloader.benchmarks;

import static dev.rocmloader.benchmarks.Work.THREADS;

import dev.rocmloader.core.Platform;
import dev.rocmloader.core.Rocm;
import dev.rocmloader.hip.Hip;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs the comparisons that suit device 0. Usage: Main BASELINES SCRATCH ROUNDS [NAME...]. */
public final class Main {
  private static final String JNA = "-Drocm.loader.ffi=jna";

  private Main() {}

  public static void main(String[] arguments) throws IOException {
    Contenders run = new Contenders(Path.of(arguments[0]), Path.of(arguments[1]));
    List<String> only = List.of(arguments).subList(3, arguments.length);
    System.out.printf(
        "Device %s; %s; JDK %s; %d processors%n%s%n| Work | Contender | Median (range) | Ratio (range) |%n",
        Hip.device(0),
        Rocm.runtime(),
        Runtime.version(),
        Runtime.getRuntime().availableProcessors(),
        run.simulated() ? "Simulated: these figures are host overhead only.\n" : "");
    List<Comparison> all = new ArrayList<>(run.simulated() ? simulated(run) : real(run));
    if (Work.BRIEF && Hip.device(0).info().emulated()) {
      all.addAll(real(run));
    }
    for (Comparison comparison : all) {
      if (only.isEmpty() || only.contains(comparison.name)) {
        comparison.run(Integer.parseInt(arguments[2]));
      }
    }
    List<String> incomplete =
        all.stream().filter(Comparison::isIncomplete).map(each -> each.name).toList();
    if (!incomplete.isEmpty()) {
      System.err.println("A contender did not run in " + String.join(", ", incomplete) + ".");
      System.exit(1);
    }
  }

  private static List<Comparison> real(Contenders run) {
    Comparison launches = launches(run).with("graph of 1,000", run.jmh("Launches.graph", 1));
    List<Comparison> all = new ArrayList<>(List.of(launches));
    if (Rocm.runtime().platform() == Platform.NVIDIA) {
      launches
          .with("JCuda, parameters reused", run.jmh("JcudaLaunches.reused", 1))
          .with("JCuda, parameters built", run.jmh("JcudaLaunches.built", 1))
          .with("CuPy", run.cupy());
    }
    all.add(paired(run));
    all.add(allocation(run));
    all.addAll(service(run));
    all.addAll(throughput(run));
    all.add(manyModules(run));
    Figures rows = run.figures(Rows.class);
    all.add(
        new Comparison("pitched", "us", 1e3)
            .with("row by row", rows.of("by-row"))
            .with("one call", rows.of("pitched")));
    all.addAll(besideALongKernel(run));
    all.add(
        new Comparison("threads", "ns", 1)
            .with("C", run.c("threads"))
            .with("prepared", run.jmh("Launches.prepared", THREADS)));
    for (String way : List.of("upload", "download")) {
      all.add(
          new Comparison(way + "-pinned", "ms", 1e6)
              .with("C", run.c(way + "-pinned"))
              .with("HostBuffer", run.jmh("Copies." + way + "Pinned", 1)));
      all.add(
          new Comparison(way + "-array", "ms", 1e6)
              .with("C, pageable", run.c(way))
              .with("float[]", run.jmh("Copies." + way + "Array", 1)));
    }
    all.add(
        new Comparison("gc", "ms", 1e6)
            .with("idle", run.oneShot("gc-idle"))
            .with("copying", run.oneShot("gc-copying")));
    return all;
  }

  private static List<Comparison> simulated(Contenders run) {
    String gpu = Hip.device(0).target().processor();
    Comparison scaling = new Comparison("processor-scaling", "ms", 1e6);
    for (int count : new int[] {1, 16, 32, 64}) {
      scaling.with(count + " GPUs", run.freshJvm("processor", gpu + ":count=" + count));
    }
    return List.of(
        new Comparison("call", "ns", 1)
            .with("C", run.c("call"))
            .with("Panama", run.jmh("Calls.panama", 1))
            .with("JNA direct mapping", run.jmh("Calls.jna", 1)),
        new Comparison("call-paired", "x C", 1)
            .with("Panama", run.paired("panama"))
            .with("Panama, critical", run.paired("critical"))
            .with("JNA direct mapping", run.paired("jna")),
        launches(run),
        paired(run)
            .with(
                "prepared, one of 2 GPUs",
                run.paired("prepared", "-Drocm.loader.simulate=" + gpu + ":count=2")),
        allocation(run),
        new Comparison("load-paired", "x the baseline", 1)
            .with("1 kernel, to an unchecked load", run.modules(1, "unchecked"))
            .with("200 kernels, to an unchecked load", run.modules(200, "unchecked"))
            .with("1 kernel, to HIP alone", run.modules(1, "hip"))
            .with("200 kernels, to HIP alone", run.modules(200, "hip")),
        new Comparison("graph-scaling", "ms", 1e6)
            .with("2,000 forks", run.forks(2000))
            .with("8,000 forks", run.forks(8000))
            .with("32,000 forks", run.forks(32_000)),
        manyModules(run),
        new Comparison("processor", "ms", 1e6)
            .with("through HIP", run.freshJvm("resolve", gpu))
            .with("Arch.processor", run.freshJvm("processor", gpu)),
        scaling,
        new Comparison("resolve", "ns", 1)
            .with("C, hipGetDeviceCount", run.c("call"))
            .with("native:0", run.jmh("Lookups.resolveNative", 1))
            .with("target id", run.jmh("Lookups.resolveTarget", 1)),
        new Comparison("devices", "ms", 1e6)
            .with("C", run.c("devices"))
            .with("Hip.devices", run.freshJvm("devices", gpu))
            .with("the JDK's first downcall alone", run.oneShot("linker")),
        new Comparison("compile", "x in-process", 1).with("warm worker", run.compiles(gpu)),
        new Comparison("cache", "ms", 1e6)
            .with("hit", run.jmh("Lookups.compile", 1))
            .with("compile", run.jmh("Lookups.compile", 1, "-Drocm.loader.cache=off")));
  }

  private static Comparison launches(Contenders run) {
    return new Comparison("launch", "ns", 1)
        .with("C", run.c("launch"))
        .with("prepared", run.jmh("Launches.prepared", 1))
        .with("varargs", run.jmh("Launches.varargs", 1))
        .with("prepared, JNA", run.jmh("Launches.prepared", 1, JNA));
  }

  private static Comparison paired(Contenders run) {
    return new Comparison("launch-paired", "x C", 1)
        .with("prepared", run.paired("prepared"))
        .with("typed", run.paired("typed"))
        .with("varargs", run.paired("varargs"))
        .with("prepared, JNA", run.paired("prepared", JNA));
  }

  private static List<Comparison> service(Contenders run) {
    Figures turns = run.service();
    Figures cupy = run.cupyService();
    List<Comparison> all = new ArrayList<>();
    for (String name : Service.NAMES) {
      Comparison row =
          new Comparison(name, "us", 1e3)
              .with("C", turns.of(name + "-c"))
              .with("Java", turns.of(name));
      if (Rocm.runtime().platform() == Platform.NVIDIA && !name.equals("future")) {
        row.with("CuPy", cupy.of(name));
      }
      all.add(row);
    }
    return all;
  }

  private static List<Comparison> throughput(Contenders run) {
    // A service that has run for a while has touched all of its heap.
    Figures java = run.figures(Throughput.class, "-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch");
    List<Comparison> all = new ArrayList<>();
    for (int threads : new int[] {1, 8, 64}) {
      all.add(
          new Comparison("requests-" + threads, "thousand a second", 1e3)
              .with("C", run.c("requests-" + threads))
              .with("Java", java.of("platform-" + threads)));
    }
    all.getLast().with("Java, 2,000 virtual threads", java.of("virtual-2000"));
    return all;
  }

  private static List<Comparison> besideALongKernel(Contenders run) {
    Figures figures = run.figures(LongKernel.class);
    return List.of(
        new Comparison("waiters", "x core", 1)
            .with("on 1 stream", figures.of("cores-1"))
            .with("on 1,000 streams", figures.of("cores-1000")),
        new Comparison("bystander", "ms", 1e6)
            .with("no waiters", figures.of("delay-0"))
            .with("on 1 stream", figures.of("delay-1"))
            .with("on 1,000 streams", figures.of("delay-1000")),
        new Comparison("unrelated", "us", 1e3)
            .with("idle device", figures.of("upload-close-idle"))
            .with("beside the kernel", figures.of("upload-close-busy")),
        new Comparison("upload-3g", "ms", 1e6)
            .with("upload", figures.of("upload"))
            .with("uploadAsync", figures.of("async-idle"))
            .with("uploadAsync behind the kernel", figures.of("async-busy")));
  }

  private static Comparison manyModules(Contenders run) {
    Figures loads = run.figures(ManyModules.class);
    return new Comparison("many-modules", "us", 1e3)
        .with("the first 500", loads.of("first"))
        .with("the last 500 of 8,000", loads.of("last"));
  }

  private static Comparison allocation(Contenders run) {
    return new Comparison("allocation", "bytes", 1).with("prepared", run.oneShot("allocation"));
  }
}
