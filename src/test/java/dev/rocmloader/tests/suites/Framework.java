package dev.rocmloader.tests.suites;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How a test program lists its tests, runs some, and says that one has ended. */
enum Framework {
  GTEST("\\[ +(?<outcome>OK|FAILED|SKIPPED) +] (?<test>[^ ,]+)", "--gtest_list_tests"),
  GGML("  (?<test>\\w+\\(.*\\)): .*(?<outcome>OK|FAIL|not supported)", "support", "-b", "ROCm0"),
  THRUST("^\\[(?<outcome>PASS|FAILURE|KNOWN FAILURE|ERROR)].* (?<test>\\S+)$", "--list");

  final Pattern end;
  final List<String> listing;

  Framework(String end, String... listing) {
    this.end = Pattern.compile(end);
    this.listing = List.of(listing);
  }

  static Framework of(String program) {
    return program.equals("test-backend-ops")
        ? GGML
        : program.startsWith("test_thrust_") ? THRUST : GTEST;
  }

  List<String> running(List<String> tests) {
    return switch (this) {
      case GTEST -> List.of("--gtest_filter=" + String.join(":", tests));
      case GGML -> List.of("test", "-b", "ROCm0", "-o", String.join(",", tests));
      case THRUST -> Stream.concat(Stream.of("--verbose", "--sizes=tiny"), tests.stream()).toList();
    };
  }
}
