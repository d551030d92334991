package dev.rocmloader.tests.docs;

import static java.util.stream.Collectors.joining;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/**
 * A Java block of a page. It is a whole file if it starts with an import or declares a class, class
 * members if it starts with an annotation, and else a method's body. Unless it has imports of its
 * own, it gets {@link #IMPORTS}.
 */
record Snippet(Path page, int firstLine, String code) {
  private static final String IMPORTS =
      Stream.of(
              "java.lang.foreign",
              "java.lang.invoke",
              "java.nio",
              "java.nio.file",
              "java.time",
              "java.util",
              "java.util.concurrent",
              "org.junit.jupiter.api",
              "dev.rocmloader.core",
              "dev.rocmloader.emulator",
              "dev.rocmloader.hip",
              "dev.rocmloader.hsa",
              "dev.rocmloader.junit",
              "dev.rocmloader.simulator",
              "dev.rocmloader.target")
          .map(name -> "import " + name + ".*; ")
          .collect(joining());
  private static final Pattern TOP_LEVEL_CLASS =
      Pattern.compile("^((public|final|abstract) )*(class|interface) ", Pattern.MULTILINE);

  /** Compiles them into a folder, and returns the errors, each with its page and line. */
  static List<String> errors(List<Snippet> snippets, Path output) {
    List<Unit> units =
        IntStream.range(0, snippets.size()).mapToObj(i -> new Unit(snippets.get(i), i)).toList();
    List<String> options =
        List.of(
            "-proc:none", "-cp", System.getProperty("java.class.path"), "-d", output.toString());
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    ToolProvider.getSystemJavaCompiler()
        .getTask(null, null, diagnostics, options, null, units)
        .call();
    return diagnostics.getDiagnostics().stream()
        .filter(found -> found.getKind() == Diagnostic.Kind.ERROR)
        .map(Snippet::describe)
        .toList();
  }

  private static String describe(Diagnostic<? extends JavaFileObject> error) {
    String message = error.getMessage(Locale.ROOT);
    if (error.getSource() instanceof Unit unit) {
      long line = unit.snippet.firstLine + error.getLineNumber() - 1;
      return unit.snippet.page.getFileName() + ":" + line + ": " + message;
    }
    return message;
  }

  /** What goes before the code shares its first line, so that line numbers hold. */
  private String source(int number) {
    if (code.startsWith("package ")) {
      return code;
    }
    String head = "package snippet" + number + "; ";
    if (code.startsWith("import ")) {
      return head + code;
    }
    if (TOP_LEVEL_CLASS.matcher(code).find()) {
      return head + IMPORTS + code;
    }
    return code.startsWith("@")
        ? head + IMPORTS + "class Members { " + code + "\n}"
        : head + IMPORTS + "class Body { void run() throws Exception { " + code + "\n}}";
  }

  private static final class Unit extends SimpleJavaFileObject {
    private final Snippet snippet;
    private final int number;

    Unit(Snippet snippet, int number) {
      super(URI.create("snippet:/Snippet" + number + ".java"), Kind.SOURCE);
      this.snippet = snippet;
      this.number = number;
    }

    @Override
    public String getCharContent(boolean ignoreEncodingErrors) {
      return snippet.source(number);
    }

    /** A public class may have any name. */
    @Override
    public boolean isNameCompatible(String name, Kind kind) {
      return !name.endsWith("-info");
    }
  }
}
