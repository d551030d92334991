package dev.rocmloader.hip.internal.compile;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A command line, sorted into what we handle ourselves and what the compiler gets. */
final class Options {
  private static final Pattern TARGET =
      Pattern.compile(
          "--?(offload-arch|gpu-architecture|amdgpu-target|cuda-gpu-arch|m?arch|mcpu|target-cpu)"
              + "(=.*)?");
  private static final Pattern FOLDER = Pattern.compile("(?:-I|--include-path=?)(.*)");
  private static final Pattern DEFINE = Pattern.compile("-([DU])(.*)", Pattern.DOTALL);
  private static final Pattern MACRO = Pattern.compile("[A-Za-z_]\\w*(\\([\\w, .]*\\))?");

  /** Options that are known to name no file. With any other, the cache is not used. */
  private static final Pattern SELF_CONTAINED =
      Pattern.compile(
          "-O\\w*|-g(\\d?|gdb)|-G|-w|-[WR][\\w=+-]*|--?std=[\\w+]+"
              + "|-[fm](?!.*(?:profile|plugin|module|list|link-))[\\w-]+(=[\\w+,-]+)?"
              + "|-amdgpu-[\\w-]+(=\\w+)?|--gpu-max-threads-per-block=\\d+"
              + "|--?(use_fast_math|lineinfo|restrict|default-device|extra-device-vectorization"
              + "|(maxrregcount|fmad|ftz|prec-div|prec-sqrt)=\\w+)");

  /** These make LLVM write files or keep timers, and ROCm 7.2 then ends the process. */
  private static final Pattern REPORTS = Pattern.compile("-f(stack-usage|time-|proc-stat|save-).*");

  final List<Path> folders = new ArrayList<>();
  final List<String> passed = new ArrayList<>();

  /** Macros as directives: HIPRTC splits an option at its spaces. */
  final StringBuilder macros = new StringBuilder();

  boolean selfContained = true;

  /** Whether no option can reach the parts of LLVM that exit when they are displeased. */
  boolean harmless = true;

  Options(List<String> words) {
    for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
      String word = rest.next();
      Matcher folder = FOLDER.matcher(word);
      Matcher define = DEFINE.matcher(word);
      if (folder.matches()) {
        folders.add(Path.of(value(word, folder.group(1), rest)));
      } else if (define.matches()) {
        macro(define.group(1).equals("D"), value(word, define.group(2), rest));
      } else if (!word.isBlank()) {
        pass(word.strip());
      }
    }
  }

  /** What the compiler's variables add to every compile. */
  static Options ofVariables(Map<String, String> variables) {
    List<String> words = new ArrayList<>();
    new TreeMap<>(variables)
        .forEach(
            (name, value) -> {
              if (name.matches("(HIPRTC|AMD_COMGR)_.*OPTIONS_APPEND|CCC_OVERRIDE_OPTIONS")) {
                words.addAll(List.of(value.split("\\s+", -1)));
              }
            });
    try {
      return new Options(words);
    } catch (IllegalArgumentException e) {
      // Options that we cannot parse are left for the compiler to refuse.
      Options unknown = new Options(List.of());
      unknown.selfContained = false;
      unknown.harmless = false;
      return unknown;
    }
  }

  private void pass(String word) {
    for (String part : word.split("\\s+", -1)) {
      // It would get past the check that keeps an unknown target from ending the process.
      if (TARGET.matcher(part).matches()) {
        throw new IllegalArgumentException(
            "The option \"" + word + "\" chooses a target. Name it as the target instead.");
      }
    }
    passed.add(word);
    selfContained &= SELF_CONTAINED.matcher(word).matches();
    harmless &= selfContained && !word.startsWith("-mllvm") && !REPORTS.matcher(word).matches();
  }

  private void macro(boolean define, String text) {
    String[] parts = text.split("=", 2);
    String value = parts.length == 2 ? parts[1] : "1";
    if (!MACRO.matcher(parts[0]).matches() || value.lines().count() > 1 || value.endsWith("\\")) {
      throw new IllegalArgumentException(
          "Cannot define \"" + text + "\": a macro is a name, and one line of value.");
    }
    macros.append(define ? "#define " + parts[0] + ' ' + value : "#undef " + parts[0]).append('\n');
  }

  private static String value(String option, String attached, Iterator<String> rest) {
    if (attached.isEmpty() && !rest.hasNext()) {
      throw new IllegalArgumentException("The option " + option + " needs a value.");
    }
    return attached.isEmpty() ? rest.next() : attached;
  }
}
