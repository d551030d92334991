package dev.rocmloader.hip.internal.compile;

import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.hip.CompileException;
import dev.rocmloader.hip.internal.porting.CudaIncludes;
import dev.rocmloader.hip.internal.porting.CudaPort;
import dev.rocmloader.hip.internal.porting.PortingAdvice;
import dev.rocmloader.hip.internal.porting.SourceWords;
import dev.rocmloader.hip.internal.toolchain.CompileOutput;
import dev.rocmloader.hip.internal.toolchain.CompileUnit;
import dev.rocmloader.hip.internal.toolchain.Compiler;
import dev.rocmloader.hip.internal.toolchain.InstalledHeaders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Compiles a source with the compiler's built-in header, which is quick and needs no other. If that
 * is not enough, it compiles the whole file with the installation's headers.
 */
final class Attempts {
  /** Errors that more declarations might cure, in the words of clang and of NVRTC. */
  private static final Pattern LACKS_DECLARATIONS =
      Pattern.compile(
          "^$|undeclared identifier|unknown type name|no (member|template|type) named|no matching|is ambiguous|incomplete type|This is CUDA|The mask must|is undefined|host function|JIT mode");

  private static final Pattern HOST_CODE = Pattern.compile("<<<|\\bmain\\s*\\(|\\b(hip|cuda)[A-Z]");
  private static final Pattern ERROR = Pattern.compile("(?m)^.*\\berror\\b.*:");
  private static final Pattern FATAL = Pattern.compile("(fatal|catastrophic) error");

  /** A failed attempt, with what to add to its message. */
  private record Failure(CompileException cause, String advice, boolean asCuda, boolean whole) {
    /** The way that fits a source finds fewer errors in it, and does not give up. */
    long errors() {
      return FATAL.matcher(cause.log()).find()
          ? Long.MAX_VALUE
          : ERROR.matcher(cause.log()).results().count();
    }
  }

  private final Compiler.Loaded compiler;
  private final Installation installation;
  private final Job job;
  private final HeaderScan scan;
  private final Path scratch;
  private final CudaPort port;
  private final List<String> own;
  private final List<Failure> failures = new ArrayList<>();
  private @Nullable String lack;

  Attempts(
      Compiler.Loaded compiler, Installation installation, Job job, HeaderScan scan, Path scratch) {
    this.compiler = compiler;
    this.installation = installation;
    this.job = job;
    this.scan = scan;
    this.scratch = scratch;
    own =
        scan.texts.entrySet().stream()
            .filter(text -> !HeaderFolder.BUILT_IN.containsKey(text.getKey()))
            .map(Map.Entry::getValue)
            .toList();
    port = new CudaPort(job.source().name(), scan.outside, own);
  }

  CompileOutput run() throws IOException {
    boolean cuda = !job.compiler().takesCuda() && port.looksLikeCuda();
    // In a source for both, only the preprocessor knows which parts count.
    CompileOutput output = !cuda || port.looksLikeHip() ? inBothWays(false) : null;
    output = output == null && cuda ? inBothWays(true) : output;
    if (output != null) {
      return output;
    }
    boolean hostCode = own.stream().map(SourceWords::code).anyMatch(HOST_CODE.asPredicate());
    // Of two that stop at a missing header, the whole file has got at least as far.
    for (Failure later : List.copyOf(failures)) {
      failures.removeIf(
          first ->
              later.whole
                  && !first.whole
                  && first.asCuda == later.asCuda
                  && (hostCode || first.errors() == Long.MAX_VALUE));
    }
    Failure best = failures.stream().min(Comparator.comparingLong(Failure::errors)).orElseThrow();
    boolean whole = hostCode || !scan.complete;
    String advice =
        best.advice
            + (cuda ? PortingAdvice.of(best.cause.log(), scan.texts) : "")
            + (lack != null && whole && best.advice.isEmpty() ? '\n' + lack : "");
    throw advice.isEmpty()
        ? best.cause
        : new CompileException(best.cause.getMessage() + advice, best.cause.log());
  }

  private @Nullable CompileOutput inBothWays(boolean asCuda) throws IOException {
    Set<String> wanted =
        asCuda
            ? scan.unfound.stream().map(CudaIncludes::needed).collect(Collectors.toSet())
            : scan.unfound;
    InstalledHeaders installed = job.compiler().headers(installation, job.chosenFolders(), wanted);
    CompileOutput output =
        attempt(
            compiler,
            asCuda,
            installed,
            Surroundings.builtIn(installation, job, scan, installed, asCuda ? port : null));
    if (output != null
        || (scan.complete
            && !LACKS_DECLARATIONS.matcher(failures.get(failures.size() - 1).cause.log()).find())) {
      return output;
    }
    Compiler.Whole whole = compiler.whole();
    lack = whole.lack(installed, job.target());
    return lack != null
        ? null
        : attempt(whole, asCuda, installed, Surroundings.whole(job, scan, installed, port, asCuda));
  }

  private @Nullable CompileOutput attempt(
      Compiler.Way way, boolean asCuda, InstalledHeaders installed, Surroundings around)
      throws IOException {
    Path folder = Files.createDirectory(scratch.resolve("attempt-" + failures.size()));
    CompileUnit unit = HeaderFolder.stage(job, scan, around, folder);
    CompileOutput output;
    try {
      output = way.compile(unit);
    } catch (CompileException e) {
      failures.add(new Failure(e, installed.advice(), asCuda, way instanceof Compiler.Whole));
      return null;
    }
    String foreign =
        installed.foreignAmong(Objects.requireNonNullElse(output.included(), List.of()));
    if (foreign != null) {
      throw new CompileException(job.cannotCompile() + ": " + foreign, output.log());
    }
    return output;
  }
}
