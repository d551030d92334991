package dev.rocmloader.hip.internal.compile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rocmloader.hip.internal.link.Inputs;
import dev.rocmloader.hip.internal.link.Piece;
import dev.rocmloader.hip.internal.link.Piece.Kind;
import dev.rocmloader.hip.internal.platform.Backends;
import dev.rocmloader.target.TargetId;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file or text that the user gave.
 *
 * @param folder where the file is, if it is one
 * @param text what kind of text it is; null if it is binary
 */
public record Input(String name, SourceText content, @Nullable Path folder, @Nullable Kind text) {
  private static final int HEAD = 32;
  private static final long MAX_BINARY = 1 << 30;
  private static final int COPIES = 8;

  /** In UTF-8, and before anything that could start a comment or a string. */
  private static final Pattern NO_BREAK_SPACE = Pattern.compile("(?dm)^[^;/\"\\n]*?\\xc2\\xa0");

  public static Input of(String name, byte[] bytes, @Nullable Path folder) {
    Kind text = Inputs.kindOfText(name, bytes);
    SourceText content =
        text == null
            ? new SourceText(new String(bytes, ISO_8859_1))
            : SourceText.of(bytes).normalised(name);
    return new Input(name, content, folder, text);
  }

  /** HIP source, whatever its name. */
  public static Input source(String name, SourceText content, @Nullable Path folder) {
    return new Input(name, content, folder, Kind.SOURCE);
  }

  public static Input read(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new IllegalArgumentException(file + " is a folder, not a source file.");
    }
    byte[] bytes = isBinary(file) ? readBinary(file) : SourceText.readBytes(file);
    return of(file.toString(), bytes, file.resolveSibling(""));
  }

  /** A pipe can be read only once, so it has the limit of a text. */
  private static boolean isBinary(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return Inputs.kindOfText(file.toString(), in.readNBytes(HEAD)) == null;
    }
  }

  private static byte[] readBinary(Path file) throws IOException {
    long limit = Math.min(MAX_BINARY, Runtime.getRuntime().maxMemory() / COPIES);
    if (Files.size(file) > limit) {
      throw new IllegalArgumentException(
          ("%s is larger than %s MiB. An object or archive may have 1 GiB, and at most 1/%s of"
                  + " Java's heap (-Xmx).")
              .formatted(file, limit >> 20, COPIES));
    }
    return Files.readAllBytes(file);
  }

  public Input named(String other) {
    return new Input(other, content, folder, text);
  }

  /**
   * Names a fault that a failed compile's log shows as a plain space. Only clang's HIP takes it.
   */
  String advice(TargetId target) {
    Matcher space = NO_BREAK_SPACE.matcher(content.bytes());
    boolean harmless = text == Kind.SOURCE && Backends.of(target).compiler().takesNoBreakSpaces();
    if (text == null || harmless || !space.find()) {
      return "";
    }
    long line = content.bytes().chars().limit(space.start()).filter(c -> c == '\n').count() + 1;
    return "\nLine %d of %s has a no-break space (U+00A0). Replace it with a plain space."
        .formatted(line, name);
  }

  List<Piece> pieces(TargetId target) {
    return Inputs.pieces(
        name, text, content.toArray(), target, Backends.of(target).linker().takes());
  }
}
