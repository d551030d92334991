package dev.rocmloader.cli;

import dev.rocmloader.hip.Arch;
import dev.rocmloader.hip.Compilation;
import dev.rocmloader.hip.CompiledCode;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.Intermediate;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.target.internal.bytes.WholeFiles;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "compile",
    description = "Compiles and links: to a code object for one target, or a bundle for several.",
    footer = {
      "  rocm-loader compile saxpy.hip --arch native -o saxpy.co",
      "  rocm-loader compile k.hip --arch gfx90a gfx1100 -DTILE=16 -X-O2 -o k.hipfb",
      "  rocm-loader compile k.ll fast.s libruntime.a --arch gfx942 -o k.co",
      "  rocm-loader compile k.hip --arch gfx942 --emit assembly -o k.s"
    })
final class CompileCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "FILE",
      arity = "0..*",
      description = "HIP source, .ll, .bc, .s, .ptx, an object or an archive.")
  List<Path> files = new ArrayList<>();

  @Mixin CompilerOptions common = new CompilerOptions();

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "OUT",
      description = "The file to write.")
  Path output = Path.of("");

  @Option(
      names = "--link-option",
      paramLabel = "OPTION",
      parameterConsumer = CompilerOptions.Verbatim.class,
      description = "Pass an option to the link.")
  List<String> linkOptions = new ArrayList<>();

  @Option(
      names = "--arch-file",
      paramLabel = "SPEC=FILE",
      description = "Link a file for one of the targets.")
  List<String> ownFiles = new ArrayList<>();

  @Option(
      names = "--arch-option",
      paramLabel = "SPEC=OPTION",
      description = "Pass an option to the compiler for one of the targets.")
  List<String> ownOptions = new ArrayList<>();

  @Option(
      names = "--arch-link-option",
      paramLabel = "SPEC=OPTION",
      description = "Pass an option to the link for one of the targets.")
  List<String> ownLinkOptions = new ArrayList<>();

  @Option(
      names = "--emit",
      paramLabel = "FORM",
      description = "Stop early, and write ir, assembly or ptx for one target.")
  @Nullable String emit;

  @Option(
      names = "--time-limit",
      paramLabel = "SECONDS",
      description = "Stop the compiler after this long for a target. Default: 3600.")
  @Nullable Integer seconds;

  private record Own(TargetId target, String value) {}

  @Override
  public Integer call() throws IOException {
    takeFilesFromSpecs();
    List<TargetId> targets = common.targets();
    Intermediate.Form form = form(targets);
    if (Files.isDirectory(output)) {
      throw new IllegalArgumentException("-o " + output + " must name a file, but is a folder.");
    }
    Compilation compilation = compilation(targets);
    if (form == null) {
      CompiledCode code = compilation.compile();
      finish(code.bytes(), code.log(), code.includedFiles());
    } else {
      for (Intermediate text : compilation.emit(form).values()) {
        finish(text.text().getBytes(StandardCharsets.UTF_8), text.log(), text.includedFiles());
      }
    }
    return 0;
  }

  private Compilation compilation(List<TargetId> targets) throws IOException {
    Compilation compilation = Hiprtc.files().options(common.options);
    targets.forEach(compilation::target);
    for (Path file : files) {
      refuseToOverwrite(file, "the source");
      compilation.files(file);
    }
    for (Own file : own("--arch-file", ownFiles, targets)) {
      refuseToOverwrite(Path.of(file.value()), "the source");
      compilation.files(file.target(), Path.of(file.value()));
    }
    common.folders.forEach(compilation::includeFolder);
    common.macros.forEach(macro -> compilation.options("-D", macro));
    linkOptions.forEach(compilation::linkOptions);
    own("--arch-option", ownOptions, targets)
        .forEach(option -> compilation.target(option.target(), option.value()));
    own("--arch-link-option", ownLinkOptions, targets)
        .forEach(option -> compilation.linkOptions(option.target(), option.value()));
    if (seconds != null) {
      compilation.timeLimit(Duration.ofSeconds(seconds));
    }
    return compilation;
  }

  /** --arch takes any number of words, so it takes the FILEs that follow it as well. */
  private void takeFilesFromSpecs() {
    int first = common.specs.size();
    while (first > 1 && isFile(common.specs.get(first - 1))) {
      first--;
    }
    List<String> taken = common.specs.subList(first, common.specs.size());
    taken.forEach(word -> files.add(Path.of(word)));
    taken.clear();
    if (files.isEmpty() && ownFiles.isEmpty()) {
      throw new IllegalArgumentException("Name the FILE to compile, before --arch.");
    }
  }

  /** A build folder is often named after its target. */
  private static boolean isFile(String word) {
    return new File(word).exists() && !word.matches("(gfx|sm_|native)[\\w:+-]*");
  }

  private static List<Own> own(String option, List<String> pairs, List<TargetId> targets) {
    List<Own> own = new ArrayList<>();
    for (String pair : pairs) {
      String[] parts = pair.split("=", 2);
      TargetId target = parts.length == 2 ? Arch.resolve(parts[0]).target() : null;
      if (target == null || !targets.contains(target)) {
        throw new IllegalArgumentException(
            option + " " + pair + " must start with one of " + targets + " and an equals sign.");
      }
      own.add(new Own(target, parts[1]));
    }
    return own;
  }

  private Intermediate.@Nullable Form form(List<TargetId> targets) {
    if (emit == null) {
      return null;
    }
    for (Intermediate.Form form : Intermediate.Form.values()) {
      if (form.name().equalsIgnoreCase(emit) && targets.size() == 1) {
        return form;
      }
    }
    throw new IllegalArgumentException("--emit takes ir, assembly or ptx, and one target.");
  }

  private void finish(byte[] bytes, String log, List<Path> headers) throws IOException {
    for (Path header : headers) {
      refuseToOverwrite(header, "the header " + header);
    }
    if (!log.isEmpty()) {
      System.err.println(log);
    }
    Path folder = output.toAbsolutePath().resolveSibling("");
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
    } catch (FileAlreadyExistsException e) {
      throw new IllegalArgumentException(
          "-o " + output + ": " + e.getFile() + " is not a folder.", e);
    }
    write(bytes);
  }

  /** Under any name: a symbolic link, a hard link or another path to its folder. */
  private void refuseToOverwrite(Path input, String what) throws IOException {
    if (Files.exists(output) && Files.isSameFile(input, output)) {
      throw new IllegalArgumentException("-o " + output + " would overwrite " + what + ".");
    }
  }

  private void write(byte[] bytes) throws IOException {
    if (!Files.isSymbolicLink(output) && (!Files.exists(output) || Files.isRegularFile(output))) {
      WholeFiles.replace(output, bytes);
      return;
    }
    try {
      Files.write(output, bytes); // Such as /dev/stdout, which must not be replaced.
    } catch (IOException e) {
      throw WholeFiles.failure(output, e);
    }
  }
}
