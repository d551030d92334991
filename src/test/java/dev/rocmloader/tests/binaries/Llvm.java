package dev.rocmloader.tests.binaries;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rocmloader.tests.harness.Command;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** LLVM's tools, which make the fixtures and say what is in them. */
final class Llvm {
  static final Path FOLDER = folder();

  private Llvm() {}

  private static Path folder() {
    try {
      Path build = Files.createDirectories(Needs.ROOT.resolve("src/test/target"));
      return Files.createTempDirectory(build, "binaries-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a tool. The words of the first argument are split at spaces, and the others are not. */
  static Outcome attempt(String command, Object... arguments) {
    List<Object> words = new ArrayList<>(List.of((Object[]) command.split(" ")));
    words.set(0, Needs.program(words.get(0).toString()));
    words.addAll(List.of(arguments));
    return Command.run(words.toArray());
  }

  static String run(String command, Object... arguments) {
    return attempt(command, arguments).succeeded().out();
  }

  /** A path that nothing else uses. */
  static Path path(String name) {
    try {
      return Files.createTempDirectory(FOLDER, "").resolve(name);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Path write(String name, String text) {
    return write(name, text.getBytes(UTF_8));
  }

  static Path write(String name, byte[] bytes) {
    try {
      return Files.write(path(name), bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static byte[] read(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The first group of each match. */
  static List<String> findAll(String regex, String text) {
    return Pattern.compile(regex, Pattern.MULTILINE)
        .matcher(text)
        .results()
        .map(m -> m.group(1))
        .toList();
  }
}
