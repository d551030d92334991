package dev.rocmloader.hip.internal.compile;

import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.hip.internal.cache.CacheKey;
import dev.rocmloader.hip.internal.porting.CudaPort;
import dev.rocmloader.hip.internal.porting.SourceWords;
import dev.rocmloader.hip.internal.toolchain.InstalledHeaders;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Gives every compiler the same basics: the sized integers and {@code INFINITY} without a header,
 * and the commonest standard headers where the system has none that works.
 */
final class StandardHeaders {
  /** A name that a source may use without a header. */
  private record Basic(String name, String declaration) {
    static Basic type(String name, String type) {
      return new Basic(
          name, "typedef " + type + ' ' + name + "; namespace std { using ::" + name + "; }\n");
    }

    static Basic macro(String name, String value) {
      return new Basic(name, "#ifndef " + name + "\n#define " + name + ' ' + value + "\n#endif\n");
    }

    /** Sources for these compilers often declare it themselves, and may choose another type. */
    boolean isDeclaredIn(String text) {
      String declarations =
          String.join(
              "|",
              "\\btypedef\\b[^;{}()<]{0,200}\\bNAME\\s*[;,]",
              "\\busing\\s+(NAME\\s*=|[\\w:]+::NAME\\s*;)",
              "\\b(define|float|double)\\s+NAME\\b");
      // An enumerator. For a type, the same words are a template's parameter with a default.
      String patterns = declarations + (name.endsWith("_t") ? "" : "|[{,]\\s*NAME\\s*=[^=]");
      return text.contains(name)
          && Pattern.compile(patterns.replace("NAME", name))
              .matcher(name.endsWith("_t") ? outsideBodies(text) : text)
              .find();
    }

    /** A type inside a class or a function hides ours, and does not clash with it. */
    private static String outsideBodies(String text) {
      StringBuilder kept = new StringBuilder();
      int depth = 0;
      for (int i = 0; i < text.length(); i++) {
        char c = text.charAt(i);
        if (c == '{'
            && (depth > 0 || !OPEN_SCOPE.matcher(text).region(Math.max(0, i - 80), i).find())) {
          depth++;
        } else if (c == '}' && depth > 0) {
          depth--;
        } else if (depth == 0) {
          kept.append(c);
        }
      }
      return kept.toString();
    }
  }

  private static final List<Basic> BASICS =
      List.of(
          Basic.type("int8_t", "signed char"),
          Basic.type("int16_t", "short"),
          Basic.type("int32_t", "int"),
          Basic.type("int64_t", "ROCM_LOADER_INT64"),
          Basic.type("intptr_t", "ROCM_LOADER_INTPTR"),
          Basic.type("uint8_t", "unsigned char"),
          Basic.type("uint16_t", "unsigned short"),
          Basic.type("uint32_t", "unsigned"),
          Basic.type("uint64_t", "unsigned ROCM_LOADER_INT64"),
          Basic.type("uintptr_t", "unsigned ROCM_LOADER_INTPTR"),
          Basic.macro("INFINITY", "ROCM_LOADER_INFINITY"),
          Basic.macro("NAN", "ROCM_LOADER_NAN"));

  /** The system's versions of these clash with what HIPRTC declared before ROCm 7. */
  private static final Set<String> CLASHING = Set.of("stdint.h", "limits.h", "math.h", "cmath");

  private static final Set<String> OTHERS =
      Set.of(
          "cstdint",
          "climits",
          "float.h",
          "cfloat",
          "stdarg.h",
          "stddef.h",
          "cstddef",
          "type_traits",
          "assert.h",
          "cassert");
  private static final String PRELUDE = HeaderFolder.resource("standard/prelude.h").bytes();
  private static final String OLD_STD = "rocm_loader_hiprtc_std";

  /** NVIDIA's C++ libraries define the same macros in other words, of which NVRTC would warn. */
  private static final Pattern LIBCU = Pattern.compile("(cuda|cub|thrust)/|cooperative_groups");

  /** What opens a scope whose names may be used without it. */
  private static final Pattern OPEN_SCOPE =
      Pattern.compile("\\b(namespace(\\s+[\\w:]+)?|extern)\\s*$");

  private static final String ALLOW_REDEFINITIONS =
      "#ifdef __CUDACC_RTC__\n#pragma nv_diag_suppress 47\n#endif\n";

  /** By the name that includes them. */
  static final Map<String, SourceText> FILES = files();

  /** Stands for all the text that this class adds, in the cache's keys. */
  static final byte[] DIGEST =
      new CacheKey()
          .add(
              List.of(
                  PRELUDE,
                  OLD_STD,
                  ALLOW_REDEFINITIONS,
                  standIn(InstalledHeaders.HALF).bytes(),
                  standIn(InstalledHeaders.BFLOAT).bytes()))
          .add(CudaPort.texts())
          .add(BASICS.stream().map(Basic::declaration).toList())
          .addBytes(FILES.values().stream().map(SourceText::toArray).toList())
          .finish();

  private final HeaderScan scan;

  /** Whether HIPRTC's own namespace std must make way for the C++ library's. */
  private final boolean movesStd;

  StandardHeaders(Installation installation, Job job, HeaderScan scan) {
    this.scan = scan;
    movesStd =
        job.compiler().declaresStd(installation)
            && scan.unfound.stream()
                .anyMatch(name -> !name.matches(".*\\..*|c(stdint|stddef|math|limits|float)"));
  }

  /** Definitions that must precede even the compiler's built-in header. */
  List<String> earlyMacros() {
    return movesStd ? List.of("std=" + OLD_STD) : List.of();
  }

  /** What precedes the source. */
  SourceText prelude() {
    StringBuilder prelude = new StringBuilder(SourceText.lineDirective("<prelude>").bytes());
    if (movesStd) {
      prelude.append("#undef std\n");
      if (!scan.unfound.contains("type_traits")) {
        prelude.append("namespace std { using namespace " + OLD_STD + "; }\n");
      }
    }
    if (scan.unfound.stream().anyMatch(name -> LIBCU.matcher(name).lookingAt())) {
      prelude.append(ALLOW_REDEFINITIONS);
    }
    prelude.append(PRELUDE);
    List<String> texts =
        scan.texts.values().stream()
            .filter(text -> BASICS.stream().anyMatch(basic -> text.contains(basic.name)))
            .map(SourceWords::code)
            .toList();
    for (Basic basic : BASICS) {
      if ((!scan.complete || texts.stream().anyMatch(text -> text.contains(basic.name)))
          && texts.stream().noneMatch(basic::isDeclaredIn)) {
        prelude.append(basic.declaration);
      }
    }
    return new SourceText(prelude.toString());
  }

  /** The headers that are searched after the user's and before the system's. */
  static Map<String, SourceText> headers(InstalledHeaders installed) {
    Map<String, SourceText> all = new TreeMap<>(FILES);
    installed.standIns().forEach(name -> all.put(name, standIn(name)));
    SourceText error = SourceText.of("#error \"This header is another ROCm's\"\n");
    installed.foreign().forEach(name -> all.put(name, error.named(name)));
    return all;
  }

  static SourceText standIn(String name) {
    return HeaderFolder.resource(name.replace("hip/", "standard/")).named(name);
  }

  private static Map<String, SourceText> files() {
    List<String> names = new ArrayList<>(CLASHING);
    names.addAll(OTHERS);
    Map<String, SourceText> files = new TreeMap<>();
    for (String name : names) {
      String text =
          """
          #undef ROCM_LOADER_NEXT
          #ifndef __CUDACC_RTC__
          #pragma clang system_header
          #if __has_include_next(<NAME>) && CONDITION
          #define ROCM_LOADER_NEXT
          #endif
          #endif
          #ifdef ROCM_LOADER_NEXT
          #include_next <NAME>
          #elif !defined(GUARD)
          #define GUARD
          """
              .replace("NAME", name)
              .replace("CONDITION", CLASHING.contains(name) ? "!ROCM_LOADER_OWN_HEADERS" : "1")
              .replace("GUARD", "ROCM_LOADER_HEADER_" + name.replace('.', '_'));
      String body = HeaderFolder.resource("standard/" + name).named('<' + name + '>').bytes();
      files.put(name, new SourceText(text + body + "#endif\n"));
    }
    return files;
  }
}
