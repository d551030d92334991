package dev.rocmloader.hip.internal.compile;

import dev.rocmloader.core.RocmException;
import dev.rocmloader.hip.CompileException;
import dev.rocmloader.hip.Intermediate.Form;
import dev.rocmloader.hip.internal.link.CodeObjectVersion;
import dev.rocmloader.hip.internal.toolchain.ClangFolders;
import dev.rocmloader.target.TargetId;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What ROCm's LLVM is, as its own IR of an empty kernel shows. */
public record LlvmFacts(
    String version,
    String triple,
    String dataLayout,
    String features,
    List<Integer> codeObjectVersions,
    List<Path> deviceLibraries) {
  private static final int OLDEST_VERSION = 4;
  private static final int NEWEST_TRIED = 7;

  public static LlvmFacts of(TargetId target, @Nullable Duration limit) {
    Input kernel =
        Input.source("empty.hip", SourceText.of("extern \"C\" __global__ void k() {}"), null);
    String ir = build(target, kernel, List.of(), Form.IR, limit);
    String version = find(ir, "clang version (\\d+(?:\\.\\d+)*)");
    Input nothing =
        Input.of(
            "empty.ll",
            "define amdgpu_kernel void @k() {\n  ret void\n}\n".getBytes(StandardCharsets.UTF_8),
            null);
    return new LlvmFacts(
        version,
        find(ir, "target triple = \"(.*)\""),
        find(ir, "target datalayout = \"(.*)\""),
        find(ir, "\"target-features\"=\"([^\"]*)\""),
        IntStream.rangeClosed(OLDEST_VERSION, NEWEST_TRIED)
            .filter(each -> makes(target, nothing, each, limit))
            .boxed()
            .toList(),
        libraries(Installations.of(target).folder(), version.replaceFirst("\\..*", "")));
  }

  private static boolean makes(
      TargetId target, Input input, int version, @Nullable Duration limit) {
    try {
      return !build(
              target, input, List.of(CodeObjectVersion.OPTION + version), Form.ASSEMBLY, limit)
          .isEmpty();
    } catch (CompileException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw e;
      }
      return false;
    }
  }

  private static String build(
      TargetId target, Input input, List<String> linkOptions, Form form, @Nullable Duration limit) {
    Build build =
        new Build(target, List.of(input), Map.of(), List.of(), List.of(), linkOptions, form);
    return new String(
        Objects.requireNonNull(Build.runAll(Map.of(target, build), limit).get(target)).code(),
        StandardCharsets.UTF_8);
  }

  private static String find(String ir, String pattern) {
    Matcher found = Pattern.compile(pattern).matcher(ir);
    if (!found.find()) {
      throw new RocmException("The compiler's IR has nothing like " + pattern + ".");
    }
    return found.group(1);
  }

  /** Where AMD, conda-forge and Debian put them. */
  private static List<Path> libraries(Path lib, String major) {
    return Stream.concat(
            Stream.of(lib, lib.resolve("..")),
            ClangFolders.resources(lib, Integer.parseInt(major))
                .flatMap(folder -> Stream.of(folder, folder.resolve("lib"))))
        .map(place -> place.resolve("amdgcn/bitcode").normalize().toFile())
        .map(folder -> folder.listFiles((in, name) -> name.endsWith(".bc")))
        .filter(files -> files != null && files.length > 0)
        .limit(1)
        .flatMap(Stream::of)
        .map(File::toPath)
        .sorted()
        .toList();
  }
}
