package dev.rocmloader.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.rocmloader.core.RocmException;
import dev.rocmloader.hip.Arch;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.Toolchain;
import dev.rocmloader.target.ArchInfo;
import dev.rocmloader.target.Feature;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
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
final class ArchCommand implements Callable<Integer> {
  @Parameters(paramLabel = "SPEC", description = "native, native:N, or such as gfx942:xnack-.")
  String spec = "";

  @Option(names = "--processor", description = "Print only the chip's name.")
  boolean processor;

  @Option(
      names = "--json",
      description = "Print all of the chip's figures, and what ROCm's LLVM expects of IR for it.")
  boolean json;

  @Override
  public Integer call() throws IOException {
    if (processor && json) {
      throw new IllegalArgumentException("Choose one of --processor and --json.");
    }
    if (processor) {
      System.out.println(Arch.processor(spec));
    } else {
      ArchInfo arch = Arch.resolve(spec);
      System.out.println(json ? Json.indented(out -> write(out, arch)) : arch.target());
    }
    return 0;
  }

  private static void write(JsonGenerator out, ArchInfo arch) throws IOException {
    out.writeStartObject();
    writeFigures(out, arch);
    out.writeFieldName("toolchain");
    Toolchain toolchain;
    try {
      toolchain = Hiprtc.toolchain(arch.target());
    } catch (RocmException | IllegalArgumentException noCompiler) {
      toolchain = null; // The chip's figures need no ROCm.
    }
    if (toolchain == null) {
      out.writeNull();
    } else {
      write(out, toolchain);
    }
    out.writeEndObject();
  }

  private static void write(JsonGenerator out, Toolchain toolchain) throws IOException {
    out.writeStartObject();
    out.writeStringField("llvmVersion", toolchain.llvmVersion());
    out.writeStringField("triple", toolchain.triple());
    out.writeStringField("dataLayout", toolchain.dataLayout());
    out.writeStringField("features", toolchain.features());
    out.writeArrayFieldStart("codeObjectVersions");
    for (int version : toolchain.codeObjectVersions()) {
      out.writeNumber(version);
    }
    out.writeEndArray();
    out.writeArrayFieldStart("deviceLibraries");
    for (Path library : toolchain.deviceLibraries()) {
      out.writeString(library.toString());
    }
    out.writeEndArray();
    out.writeEndObject();
  }

  static void writeFigures(JsonGenerator out, ArchInfo arch) throws IOException {
    out.writeStringField("target", arch.target().toString());
    out.writeStringField("processor", arch.target().processor());
    out.writeBooleanField("known", arch.known());
    out.writeNumberField("computeUnits", arch.computeUnits());
    out.writeNumberField("multiprocessors", arch.multiprocessors());
    out.writeNumberField("xccs", arch.xccs());
    out.writeNumberField("waveSize", arch.waveSize());
    out.writeNumberField("wavesPerSimd", arch.wavesPerSimd());
    out.writeNumberField("simdsPerMultiprocessor", arch.simdsPerMultiprocessor());
    out.writeNumberField("sgprsPerSimd", arch.sgprsPerSimd());
    out.writeNumberField("vgprsPerSimd", arch.vgprsPerSimd());
    out.writeNumberField("ldsPerMultiprocessor", arch.ldsPerMultiprocessor());
    out.writeNumberField("ldsPerWorkgroup", arch.ldsPerWorkgroup());
    out.writeNumberField("maxWorkgroupSize", arch.maxWorkgroupSize());
    out.writeNumberField("lastLevelCache", arch.lastLevelCache());
    out.writeArrayFieldStart("features");
    for (Feature feature : arch.features()) {
      out.writeString(feature.name().toLowerCase(Locale.ROOT));
    }
    out.writeEndArray();
  }
}
