package dev.rocmloader.hip.internal.nvidia;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rocmloader.core.internal.binding.Declaration;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.internal.toolchain.CompileOutput;
import dev.rocmloader.hip.internal.toolchain.CompileUnit;
import dev.rocmloader.hip.internal.toolchain.Compiler;
import dev.rocmloader.hip.internal.toolchain.RtcApi;
import dev.rocmloader.hip.internal.toolchain.RuntimeCompiler;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** NVRTC. */
public final class NvrtcCompiler extends RuntimeCompiler {
  private static final String FRONT_END = "-Xcudafe=";
  private static final int INVALID_OPTION = 5;

  NvrtcCompiler(NativeRuntime runtime) {
    super(
        runtime,
        Declaration.allOf(RtcApi.class).stream()
            .map(Declaration::name)
            .collect(Collectors.toMap(name -> name, NvrtcCompiler::nameOf)));
  }

  @Override
  public Compiler.Whole whole() {
    return new Nvcc(runtime);
  }

  /** What NVRTC calls a function of HIPRTC. */
  public static String nameOf(String function) {
    return function.replace("hiprtc", "nvrtc").replace("Bitcode", "PTX").replace("Code", "CUBIN");
  }

  @Override
  public CompileOutput compile(CompileUnit unit) throws IOException {
    Path list = unit.scratch().resolve("included");
    List<String> options = new ArrayList<>(List.of("--gpu-architecture=" + unit.target()));
    // The front end then lists what it includes. Its diagnostics still go to the log.
    options.addAll(List.of(FRONT_END + "-H", FRONT_END + "--error_output=" + list));
    unit.includeFolders().forEach(folder -> options.add("-I" + folder));
    Map<String, byte[]> headers = new LinkedHashMap<>();
    unit.substitutes().forEach(substitute -> headers.put(substitute.name(), substitute.text()));
    for (String header : unit.ambiguousNames()) {
      if (headers.containsKey(header)) {
        throw new IllegalArgumentException(
            ("%s includes different headers as \"%s\". One of them is given in place of a file,"
                    + " or is not saved as plain UTF-8, and NVRTC would take it for both. Rename"
                    + " one.")
                .formatted(unit.name(), header));
      }
    }
    // NVRTC looks for quoted includes beside this name.
    String name = unit.folder() == null ? "main.hip" : unit.folder().resolve("main.hip").toString();
    return compile(unit, name, unit.source(), headers, options).including(included(list, headers));
  }

  private static @Nullable List<String> included(Path list, Map<String, byte[]> inMemory)
      throws IOException {
    String lines = Files.exists(list) ? new String(Files.readAllBytes(list), UTF_8) : "";
    // A whole list has at least the built-in header.
    if (!lines.endsWith("\n")) {
      return null;
    }
    return lines
        .lines()
        .map(String::stripLeading)
        .filter(file -> !file.startsWith("__nv_"))
        .filter(file -> !inMemory.containsKey(file) || new File(file).isFile())
        .toList();
  }

  @Override
  protected int build(long program, String[] options) {
    Arrays.setAll(options, i -> options[i].equals(CompileUnit.UNLINKED) ? "-rdc=true" : options[i]);
    int status = super.build(program, options);
    if (status != INVALID_OPTION) {
      return status;
    }
    // NVIDIA does not document the two options that follow the target, so a release may lack them.
    List<String> documented = new ArrayList<>(List.of(options));
    documented.subList(1, 3).clear();
    return super.build(program, documented.toArray(new String[0]));
  }

  @Override
  protected byte[] unlinkedCode(long program) {
    byte[] text = super.unlinkedCode(program);
    return Arrays.copyOf(text, Math.max(0, text.length - 1)); // Without its NUL.
  }
}
