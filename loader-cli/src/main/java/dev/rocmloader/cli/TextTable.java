package dev.rocmloader.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Text in aligned columns. */
final class TextTable {
  private final List<List<String>> rows = new ArrayList<>();
  private final int[] widths;

  TextTable(String... headings) {
    widths = new int[headings.length];
    row((Object[]) headings);
  }

  /** Control characters, which a file's names may hold, are not passed to the terminal. */
  void row(Object... values) {
    List<String> cells =
        Arrays.stream(values).map(value -> value.toString().replaceAll("\\p{Cc}", "?")).toList();
    for (int i = 0; i < widths.length; i++) {
      widths[i] = Math.max(widths[i], cells.get(i).length());
    }
    rows.add(cells);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    for (List<String> cells : rows) {
      for (int i = 0; i < widths.length - 1; i++) {
        text.append(cells.get(i)).append(" ".repeat(widths[i] - cells.get(i).length() + 2));
      }
      text.append(cells.get(widths.length - 1)).append(System.lineSeparator());
    }
    return text.toString();
  }
}
