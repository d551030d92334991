package dev.rocmloader.cli;

import dev.rocmloader.hip.Arch;
import dev.rocmloader.target.ArchInfo;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "arch",
    description = "Resolves native, native:N or a target id.",
    footer = {
      "  rocm-loader arch native:1",
      "  clang --offload-arch=\"$(rocm-loader arch native --processor)\" ...",
      "  rocm-loader arch gfx1100 --json"
    })
final class ArchCommand implements Runnable {
  @Parameters(paramLabel = "SPEC", description = "native, native:N, or such as gfx942:xnack-.")
  String spec = "";

  @Option(names = "--processor", description = "Print only the chip's name.")
  boolean processor;

  @Option(names = "--json", description = "Print all of the chip's figures.")
  boolean json;

  @Override
  public void run() {
    if (processor && json) {
      throw new IllegalArgumentException("Choose one of --processor and --json.");
    }
    if (processor) {
      System.out.println(Arch.processor(spec));
    } else {
      ArchInfo arch = Arch.resolve(spec);
      System.out.println(json ? Json.of(figures(arch)) : arch.target());
    }
  }

  static Map<String, Object> figures(ArchInfo arch) {
    Map<String, Object> all = new LinkedHashMap<>();
    all.put("target", arch.target());
    all.put("processor", arch.target().processor());
    all.put("known", arch.known());
    all.put("computeUnits", arch.computeUnits());
    all.put("multiprocessors", arch.multiprocessors());
    all.put("xccs", arch.xccs());
    all.put("waveSize", arch.waveSize());
    all.put("wavesPerSimd", arch.wavesPerSimd());
    all.put("simdsPerMultiprocessor", arch.simdsPerMultiprocessor());
    all.put("sgprsPerSimd", arch.sgprsPerSimd());
    all.put("vgprsPerSimd", arch.vgprsPerSimd());
    all.put("ldsPerMultiprocessor", arch.ldsPerMultiprocessor());
    all.put("ldsPerWorkgroup", arch.ldsPerWorkgroup());
    all.put("maxWorkgroupSize", arch.maxWorkgroupSize());
    all.put("lastLevelCache", arch.lastLevelCache());
    all.put(
        "features",
        arch.features().stream().map(feature -> feature.name().toLowerCase(Locale.ROOT)).toList());
    return all;
  }
}
