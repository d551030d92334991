package dev.rocmloader.cli.generate;

import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An instance of a file's template, and the name of its method. */
public record NameExpression(Path file, String method, String expression) {
  private static final Pattern FORM =
      Pattern.compile("(.+?):\\s*([^:=\\s]+)\\s*=(.+)", Pattern.DOTALL);

  /** Reads {@code FILE:METHOD=EXPRESSION}, where the file is relative to a folder. */
  public static NameExpression parse(String text, Path folder) {
    Matcher parts = FORM.matcher(text.strip());
    if (!parts.matches() || !JavaNames.isIdentifier(parts.group(2))) {
      throw new IllegalArgumentException(
          "The name expression \"%s\" must be a file, a Java method's name and an expression, as in com/example/sum.hip:sumFloats=sum<float>."
              .formatted(text));
    }
    return new NameExpression(
        folder.resolve(parts.group(1).strip()).normalize(), parts.group(2), parts.group(3).strip());
  }

  boolean isOf(KernelFile source) {
    return file.equals(source.path().normalize());
  }
}
