package dev.rocmloader.tests.suites;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** How AMD's tests ended, and the list of those that are known not to pass. */
final class Outcomes {
  enum Kind {
    PASSED,
    /** The test itself says that it does not apply. */
    SKIPPED,
    /** A check of the emulator ended it, and it passes without the checks. */
    CHECKED,
    SLOW,
    FAILED
  }

  /** The detail is the emulator's first message, or else the end of what the test printed. */
  record Result(String test, Kind kind, boolean launched, double seconds, String detail) {}

  /** Each line has a pattern, and after " => " the cause. */
  private static final List<String[]> KNOWN = read();

  private Outcomes() {}

  static Optional<String> cause(String line) {
    return KNOWN.stream()
        .filter(each -> Pattern.compile(each[0]).matcher(line).find())
        .map(each -> each[1])
        .findFirst();
  }

  private static List<String[]> read() {
    try (InputStream in = Outcomes.class.getResourceAsStream("/suites/not-passing.txt")) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .map(line -> line.split(" => ", 2))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
