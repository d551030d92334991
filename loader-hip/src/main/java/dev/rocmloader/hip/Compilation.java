package dev.rocmloader.hip;

import dev.rocmloader.hip.internal.compile.Build;
import dev.rocmloader.hip.internal.compile.IncludedFiles;
import dev.rocmloader.hip.internal.compile.Input;
import dev.rocmloader.hip.internal.compile.SourceText;
import dev.rocmloader.target.TargetId;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Inputs and how to compile and link them, from {@link Hiprtc}. It is a builder, for one thread.
 */
public final class Compilation {
  private final List<Input> inputs = new ArrayList<>();
  private final List<String> linkOptions = new ArrayList<>();
  private final Map<String, SourceText> headers = new LinkedHashMap<>();
  private final List<String> options = new ArrayList<>();
  private final Set<String> nameExpressions = new LinkedHashSet<>();
  private final Map<TargetId, Own> targets = new LinkedHashMap<>();
  private @Nullable Duration timeLimit;

  /** What is for one target alone. */
  private record Own(List<Input> inputs, List<String> options, List<String> linkOptions) {}

  Compilation(Input... first) {
    inputs.addAll(List.of(first));
  }

  /** Sets what messages call the source, or the first of several inputs. */
  public Compilation name(String name) {
    if (!inputs.isEmpty()) {
      inputs.set(0, inputs.get(0).named(name));
    }
    return this;
  }

  /** Adds a header that the source can include by this name. */
  public Compilation header(String name, String text) {
    headers.put(name, SourceText.of(text));
    return this;
  }

  void header(String name, SourceText text) {
    headers.put(name, text);
  }

  /** Adds a folder to search for headers, as {@code -I} does. */
  public Compilation includeFolder(Path folder) {
    return options(List.of("-I", folder.toString()));
  }

  /** Defines a macro, as {@code -D} does. */
  public Compilation define(String name, Object value) {
    return options("-D" + name + "=" + value);
  }

  /** Adds compiler options for every target. */
  public Compilation options(String... options) {
    return options(List.of(options));
  }

  /** Adds compiler options for every target. */
  public Compilation options(List<String> options) {
    this.options.addAll(List.copyOf(options));
    return this;
  }

  /**
   * Instantiates a kernel or variable by its C++ name, such as {@code reduce<float, 256>}. {@link
   * GpuModule} then finds it by that same text. Of several sources, the first must declare it.
   */
  public Compilation nameExpression(String expression) {
    if (expression.isBlank()) {
      throw new IllegalArgumentException("A name expression cannot be empty.");
    }
    nameExpressions.add(expression);
    return this;
  }

  /** Adds a target, with options for it alone. Naming a target again adds to its options. */
  public Compilation target(TargetId target, String... options) {
    own(target).options().addAll(List.of(options));
    return this;
  }

  /**
   * Adds files to link for every target. {@link Hiprtc#files} lists the kinds.
   *
   * @throws IllegalArgumentException if a file is too large, or is text with a NUL in it
   */
  public Compilation files(Path... files) throws IOException {
    inputs.addAll(read(files));
    return this;
  }

  /** Adds a target, with files that are linked for it alone, such as its assembly. */
  public Compilation files(TargetId target, Path... files) throws IOException {
    List<Input> read = read(files);
    own(target).inputs().addAll(read);
    return this;
  }

  /** Adds an input for every target, as if it were a file with this name and content. */
  public Compilation input(String name, byte[] content) {
    inputs.add(Input.of(name, content, null));
    return this;
  }

  /**
   * Adds options for linking, for every target. On AMD they are Clang's for generating code, and
   * the linker's after {@code -Wl,}.
   */
  public Compilation linkOptions(String... options) {
    linkOptions.addAll(List.of(options));
    return this;
  }

  /** Adds a target, with options for linking it alone. */
  public Compilation linkOptions(TargetId target, String... options) {
    own(target).linkOptions().addAll(List.of(options));
    return this;
  }

  /**
   * Limits how long the compiler may work on each target. The default is an hour. Time spent
   * waiting for other compiles does not count.
   */
  public Compilation timeLimit(Duration limit) {
    if (limit.isNegative() || limit.isZero()) {
      throw new IllegalArgumentException("A time limit must be positive, but is " + limit + ".");
    }
    timeLimit = limit;
    return this;
  }

  /**
   * Compiles for every target, in parallel. Interrupting the calling thread stops the compiler.
   *
   * @throws CompileException with the log, if an input has errors or a symbol is undefined or
   *     defined twice; or if the compiler crashes, passes the time limit or is interrupted, in
   *     which case the thread stays interrupted
   * @throws IllegalArgumentException if the installed compiler does not know a target, or an input
   *     has no code for it
   */
  public CompiledCode compile() {
    return new CompiledCode(Build.runAll(builds(null), timeLimit));
  }

  /**
   * Stops early, and returns the text for each target. Symbols may still be undefined. It fails as
   * {@link #compile} does.
   *
   * @throws IllegalArgumentException also if the form is not one of a target's platform, or if an
   *     input is past that form already
   */
  public Map<TargetId, Intermediate> emit(Intermediate.Form form) {
    Map<TargetId, Intermediate> texts = new LinkedHashMap<>();
    Build.runAll(builds(Objects.requireNonNull(form)), timeLimit)
        .forEach(
            (target, output) -> {
              String text = new String(output.code(), StandardCharsets.UTF_8);
              texts.put(target, new Intermediate(text, output.log(), IncludedFiles.paths(output)));
            });
    return Collections.unmodifiableMap(texts);
  }

  private Map<TargetId, Build> builds(Intermediate.@Nullable Form stop) {
    if (targets.isEmpty()) {
      throw new IllegalStateException("Name a target before compiling, such as gpu.target().");
    }
    Map<TargetId, Build> builds = new LinkedHashMap<>();
    targets.forEach(
        (target, own) ->
            builds.put(
                target,
                new Build(
                    target,
                    both(inputs, own.inputs()),
                    new LinkedHashMap<>(headers),
                    List.copyOf(nameExpressions),
                    both(options, own.options()),
                    both(linkOptions, own.linkOptions()),
                    stop)));
    return builds;
  }

  private Own own(TargetId target) {
    return targets.computeIfAbsent(
        target, unused -> new Own(new ArrayList<>(), new ArrayList<>(), new ArrayList<>()));
  }

  private static List<Input> read(Path... files) throws IOException {
    List<Input> read = new ArrayList<>();
    for (Path file : files) {
      read.add(Input.read(file));
    }
    return read;
  }

  private static <T> List<T> both(List<T> shared, List<T> own) {
    return Stream.concat(shared.stream(), own.stream()).toList();
  }
}
