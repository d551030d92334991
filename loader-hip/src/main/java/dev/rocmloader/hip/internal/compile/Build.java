package dev.rocmloader.hip.internal.compile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.hip.CompileException;
import dev.rocmloader.hip.Intermediate.Form;
import dev.rocmloader.hip.internal.cache.CacheKey;
import dev.rocmloader.hip.internal.cache.CompileCache;
import dev.rocmloader.hip.internal.events.Span;
import dev.rocmloader.hip.internal.link.CodeObjectVersion;
import dev.rocmloader.hip.internal.link.LinkUnit;
import dev.rocmloader.hip.internal.link.Piece;
import dev.rocmloader.hip.internal.link.Piece.Kind;
import dev.rocmloader.hip.internal.platform.Backends;
import dev.rocmloader.hip.internal.toolchain.CompileOutput;
import dev.rocmloader.hip.internal.toolchain.CompileUnit;
import dev.rocmloader.target.TargetId;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the user wants for one target. One source is simply compiled. Otherwise each source is
 * compiled and cached on its own, and so is the link.
 *
 * @param stop where to stop early, if anywhere
 */
public record Build(
    TargetId target,
    List<Input> inputs,
    Map<String, SourceText> headers,
    List<String> nameExpressions,
    List<String> options,
    List<String> linkOptions,
    @Nullable Form stop) {
  /** The link options that the sources must be compiled with too. */
  private static final Pattern SHARED_WITH_SOURCES =
      Pattern.compile("-m(code-object-version=.*|(no-)?wavefrontsize64)");

  /** The linker's options that name no file. */
  private static final Pattern PLAIN_FOR_LINKER =
      Pattern.compile("-Wl(,(-[sS]|-O\\d|--(strip-\\w+|(no-)?gc-sections|icf=\\w+|build-id)))+");

  private static final Pattern READS_A_FILE = Pattern.compile("(?i)\\.(include|incbin)\\b");

  public Build {
    if (inputs.isEmpty()) {
      throw new IllegalStateException("Name an input to compile for " + target + ".");
    }
    Set<Form> stops = Backends.of(target).linker().stops();
    if (stop != null && !stops.contains(stop)) {
      String forms = stops.contains(Form.PTX) ? "only PTX" : "IR or assembly";
      throw new IllegalArgumentException(
          "Cannot give " + stop + " for " + target + ", which has " + forms + ".");
    }
  }

  /** Builds for all targets at once. The result is in the same order. */
  public static Map<TargetId, CompileOutput> runAll(
      Map<TargetId, Build> builds, @Nullable Duration limit) {
    return Pipeline.forEach(
        builds.values().iterator().next().name(),
        builds.keySet(),
        target -> Objects.requireNonNull(builds.get(target)).run(limit));
  }

  /** The source, if there is nothing to link. */
  private @Nullable UserSource onlySource() {
    Input first = inputs.get(0);
    boolean alone = inputs.size() == 1 && first.text() == Kind.SOURCE;
    return alone && stop == null && linkOptions.isEmpty() && !options.contains(CompileUnit.UNLINKED)
        ? new UserSource(first.name(), first.content(), first.folder(), headers, nameExpressions)
        : null;
  }

  private String name() {
    return inputs.stream().map(Input::name).collect(Collectors.joining(", "));
  }

  private CompileOutput run(@Nullable Duration limit) {
    try {
      return compileAndLink(limit);
    } catch (CompileException e) {
      String advice =
          inputs.stream().map(input -> input.advice(target)).collect(Collectors.joining());
      throw advice.isEmpty() || e.getCause() != null
          ? e
          : new CompileException(e.getMessage() + advice, e.log());
    }
  }

  private CompileOutput compileAndLink(@Nullable Duration limit) {
    UserSource only = onlySource();
    if (only != null) {
      return Pipeline.one(only, target, options, limit);
    }
    if (stop != null || inputs.stream().noneMatch(input -> input.text() == Kind.SOURCE)) {
      return linkAll(limit);
    }
    Build described =
        new Build(
            target,
            inputs,
            headers,
            nameExpressions,
            Description.options(target, options),
            Description.without(linkOptions),
            null);
    return Description.beside(name(), () -> linkAll(limit), () -> described.linkAll(limit));
  }

  private CompileOutput linkAll(@Nullable Duration limit) {
    List<Piece> pieces = new ArrayList<>();
    Map<Integer, UserSource> sources = sources(pieces);
    List<String> all = new ArrayList<>(options);
    linkOptions.stream().filter(SHARED_WITH_SOURCES.asMatchPredicate()).forEach(all::add);
    all.addAll(CodeObjectVersion.option(pieces, all));
    List<String> unlinked = Stream.concat(all.stream(), Stream.of(CompileUnit.UNLINKED)).toList();
    Map<Integer, CompileOutput> compiled =
        Pipeline.forEach(
            name(),
            sources.keySet(),
            at -> Pipeline.one(Objects.requireNonNull(sources.get(at)), target, unlinked, limit));
    Kind kind = Backends.of(target).linker().unlinked();
    compiled.forEach((at, output) -> pieces.set(at, pieces.get(at).as(kind, output.code())));
    return joined(
        List.copyOf(compiled.values()),
        stop == Form.PTX ? ptx(pieces) : link(pieces, new Options(all), limit));
  }

  /** Fills the list with every input's pieces, and returns those to compile by their places. */
  private Map<Integer, UserSource> sources(List<Piece> pieces) {
    Map<Integer, UserSource> sources = new LinkedHashMap<>();
    for (Input input : inputs) {
      for (Piece piece : input.pieces(target)) {
        if (piece.kind() == Kind.SOURCE) {
          List<String> names = sources.isEmpty() ? nameExpressions : List.of();
          SourceText text = SourceText.of(piece.bytes());
          sources.put(
              pieces.size(), new UserSource(piece.name(), text, input.folder(), headers, names));
        }
        pieces.add(piece);
      }
    }
    if (sources.isEmpty() && !nameExpressions.isEmpty()) {
      throw new IllegalArgumentException(
          "The name expressions " + nameExpressions + " need HIP source, and no input is that.");
    }
    return sources;
  }

  private CompileOutput ptx(List<Piece> pieces) {
    if (pieces.size() != 1 || pieces.get(0).kind() != Kind.PTX) {
      throw new IllegalArgumentException(
          "Cannot give PTX of %s: PTX is made of one source, and linking gives a cubin."
              .formatted(name()));
    }
    return new CompileOutput(pieces.get(0).bytes(), "", Map.of());
  }

  private CompileOutput link(List<Piece> pieces, Options compile, @Nullable Duration limit) {
    List<String> words = new ArrayList<>(Backends.of(target).linker().forCode(compile.passed));
    words.addAll(linkOptions);
    // HIPRTC splits "-mllvm option" at its space, so a link does too.
    words =
        words.stream()
            .flatMap(
                word ->
                    word.startsWith("-mllvm ") ? Stream.of(word.split("\\s+")) : Stream.of(word))
            .toList();
    Options judged =
        new Options(words.stream().filter(PLAIN_FOR_LINKER.asMatchPredicate().negate()).toList());
    boolean repeatable =
        judged.selfContained
            && Environment.APPENDED.selfContained
            && pieces.stream().noneMatch(Build::readsAFile);
    List<Path> folders =
        Stream.concat(
                inputs.stream().map(Input::folder).filter(Objects::nonNull),
                compile.folders.stream())
            .map(Path::toAbsolutePath)
            .distinct()
            .toList();
    LinkUnit unit =
        new LinkUnit(
            name(),
            pieces,
            target,
            WaveSize.expected(target, judged),
            words,
            folders,
            repeatable,
            stop);

    Span hit = Span.cacheHit(name(), target);
    CompileCache cache = repeatable ? CompileCache.open() : null;
    CompileOutput output = cache == null ? null : cache.get(key(Installations.of(target), unit));
    if (output != null) {
      hit.end();
      return output;
    }
    Installation installation = Installations.toRun(target);
    output = new CompilerRunner(installation, unit, judged).run(limit);
    if (cache != null) {
      cache.put(key(installation, unit), output);
    }
    return output;
  }

  private static boolean readsAFile(Piece piece) {
    return (piece.kind() == Kind.ASSEMBLY || piece.kind() == Kind.IR)
        && READS_A_FILE.matcher(new String(piece.bytes(), ISO_8859_1)).find();
  }

  private static byte[] key(Installation installation, LinkUnit unit) {
    CacheKey key =
        new CacheKey()
            .add(List.of("link 2", unit.target().toString(), String.valueOf(unit.stop())))
            .add(Environment.describe(installation))
            .add(unit.options());
    for (Piece piece : unit.pieces()) {
      key.add(List.of(piece.name(), piece.kind().name(), String.valueOf(piece.lazy())));
      key.addBytes(List.of(piece.bytes()));
    }
    return key.finish();
  }

  /** The link's code, with what the compiler said of the sources. */
  private static CompileOutput joined(List<CompileOutput> compiled, CompileOutput linked) {
    Set<String> logs = new LinkedHashSet<>();
    Set<String> included = new LinkedHashSet<>();
    Map<String, String> names = new LinkedHashMap<>();
    for (CompileOutput output : compiled) {
      logs.add(output.log());
      included.addAll(Objects.requireNonNullElse(output.included(), List.of()));
      names.putAll(output.loweredNames());
    }
    logs.add(linked.log());
    logs.remove("");
    return new CompileOutput(linked.code(), String.join("\n", logs), names, List.copyOf(included));
  }
}
