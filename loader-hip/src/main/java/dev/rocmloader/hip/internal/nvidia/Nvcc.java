package dev.rocmloader.hip.internal.nvidia;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;

import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.internal.toolchain.CompileOutput;
import dev.rocmloader.hip.internal.toolchain.CompileUnit;
import dev.rocmloader.hip.internal.toolchain.Compiler;
import dev.rocmloader.hip.internal.toolchain.InstalledHeaders;
import dev.rocmloader.hip.internal.toolchain.MakeRule;
import dev.rocmloader.target.TargetId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compiles the device's side of a whole file with the toolkit's nvcc. */
final class Nvcc implements Compiler.Whole {
  private static final String STUB = "rocm_loader_name_";

  /** nvcc joins its options into commands for a shell. */
  private static final Pattern FOR_THE_SHELL = Pattern.compile("[$`\"\\\\;&|<>\\p{Cntrl}]");

  private final NativeRuntime runtime;

  Nvcc(NativeRuntime runtime) {
    this.runtime = runtime;
  }

  /** NVRTC is in lib64, or in targets/ARCH/lib. */
  private @Nullable Path program() {
    return InstalledHeaders.candidates(runtime.loadRecord().installation()).stream()
        .limit(1)
        .flatMap(include -> Stream.of("../../../bin/nvcc", "../bin/nvcc").map(include::resolve))
        .map(Path::normalize)
        .filter(Files::isExecutable)
        .findFirst()
        .orElse(null);
  }

  @Override
  public @Nullable String lack(InstalledHeaders installed, TargetId target) {
    return program() != null
        ? null
        : "A file that has host code, or includes the standard library, needs nvcc, and the CUDA in %s has none. It is in the package cuda-nvcc (NVIDIA's repository and conda) or nvidia-cuda-toolkit (Debian)."
            .formatted(runtime.loadRecord().folder());
  }

  @Override
  public CompileOutput compile(CompileUnit unit) throws IOException {
    Path folder = unit.scratch();
    Path source = Files.write(folder.resolve("main.cu"), unit.source());
    List<String> expressions = unit.nameExpressions();
    for (int i = 0; i < expressions.size(); i++) {
      String stub =
          "\n\n#line 1 \"<name expression>\"\n__device__ const void *%s%s = (const void *)&%s\n;\n"
              .formatted(STUB, i, expressions.get(i).replaceFirst("^\\s*&", ""));
      Files.writeString(source, stub, APPEND);
    }
    List<String> command =
        new ArrayList<>(
            List.of(
                Objects.requireNonNull(program()).toString(),
                "main.cu",
                "-arch=" + unit.target(),
                "-MD",
                "-MF",
                "included",
                "-Wno-deprecated-gpu-targets"));
    command.addAll(unit.isUnlinked() ? List.of("-ptx", "-rdc=true") : List.of("-cubin", "--keep"));
    // HIP allows both, and so do most CUDA projects.
    command.addAll(List.of("--expt-relaxed-constexpr", "--extended-lambda"));
    // Through links, so that the user's names never reach that shell.
    Map<String, String> links = new LinkedHashMap<>();
    for (Path each :
        Stream.concat(Stream.ofNullable(unit.folder()), unit.includeFolders().stream()).toList()) {
      String link = "folder-" + links.size();
      Files.createSymbolicLink(folder.resolve(link), each);
      links.put(link + "/", each + "/");
      command.add("-I" + link);
    }
    for (String option : unit.options()) {
      if (FOR_THE_SHELL.matcher(option).find()) {
        throw unit.failure(": nvcc would give the option " + option + " to a shell.", "");
      } else if (!option.equals(CompileUnit.UNLINKED)) {
        command.add(option);
      }
    }
    int status = run(command, unit);
    String log =
        unlinked(new String(Files.readAllBytes(folder.resolve("log")), UTF_8).strip(), links);
    if (status != 0) {
      throw unit.failure(":\n" + log, log);
    }
    byte[] ptx = Files.readAllBytes(folder.resolve("main.ptx"));
    List<String> included =
        MakeRule.prerequisites(Files.readString(folder.resolve("included"))).stream()
            .map(file -> folder.resolve(unlinked(file, links)).toString())
            .toList();
    return new CompileOutput(
        unit.isUnlinked() ? ptx : Files.readAllBytes(folder.resolve("main.cubin")),
        log,
        names(unit, new String(ptx, ISO_8859_1), log),
        included);
  }

  private static String unlinked(String text, Map<String, String> links) {
    return Pattern.compile("(?m)(?<![\\w/.-])folder-\\d+/")
        .matcher(text)
        .replaceAll(
            link -> Matcher.quoteReplacement(links.getOrDefault(link.group(), link.group())));
  }

  private int run(List<String> command, CompileUnit unit) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(unit.scratch().toFile())
            .redirectErrorStream(true)
            .redirectOutput(unit.scratch().resolve("log").toFile());
    builder.environment().put("TMPDIR", ".");
    Process nvcc = builder.start();
    try {
      while (!nvcc.waitFor(50, TimeUnit.MILLISECONDS)) {
        // This throws once the worker has been stopped, by the time limit or an interrupt.
        runtime.process().function("getpid");
      }
      return nvcc.exitValue();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw unit.failure(": this thread was interrupted.", "");
    } finally {
      nvcc.descendants().forEach(ProcessHandle::destroyForcibly);
      nvcc.destroyForcibly();
    }
  }

  private static Map<String, String> names(CompileUnit unit, String ptx, String log) {
    Map<String, String> names = new LinkedHashMap<>();
    for (int i = 0; i < unit.nameExpressions().size(); i++) {
      Matcher symbol =
          Pattern.compile("\\b" + STUB + i + " = (?:generic\\()?([\\w$]+)").matcher(ptx);
      if (!symbol.find()) {
        throw unit.noSymbol(unit.nameExpressions().get(i), log);
      }
      names.put(unit.nameExpressions().get(i), symbol.group(1));
    }
    return names;
  }
}
