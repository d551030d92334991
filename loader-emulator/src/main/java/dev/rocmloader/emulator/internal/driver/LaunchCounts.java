package dev.rocmloader.emulator.internal.driver;

import dev.rocmloader.emulator.InstructionKind;
import dev.rocmloader.emulator.internal.inspection.Tally;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The counts of one launch. Instructions without a source line are under the empty text. */
public record LaunchCounts(String kernel, Map<String, Tally> byLine) {
  /** By file, and then by the number of the line. */
  public static final Comparator<String> BY_PLACE =
      Comparator.comparing((String line) -> line.substring(0, line.lastIndexOf(':') + 1))
          .thenComparingInt(String::length)
          .thenComparing(Comparator.naturalOrder());

  public String table() {
    List<List<String>> rows = new ArrayList<>();
    List<String> titles = new ArrayList<>(List.of(kernel));
    Stream.of(InstructionKind.values())
        .forEach(kind -> titles.add(kind.name().toLowerCase(Locale.ROOT)));
    titles.addAll(
        List.of("bytes read", "bytes written", "cache lines", "bank conflicts", "idle lanes"));
    rows.add(titles);
    Tally total = new Tally();
    byLine.values().forEach(total::add);
    rows.add(row("all", total));
    byLine.keySet().stream()
        .filter(line -> !line.isEmpty())
        .sorted(BY_PLACE)
        .forEach(line -> rows.add(row(line, Objects.requireNonNull(byLine.get(line)))));
    StringBuilder format = new StringBuilder();
    for (int i = 0; i < titles.size(); i++) {
      int column = i;
      format
          .append(i == 0 ? "%-" : "  %")
          .append(rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(1))
          .append('s');
    }
    return rows.stream()
        .map(row -> format.toString().formatted(row.toArray()))
        .collect(Collectors.joining("\n"));
  }

  private static List<String> row(String name, Tally tally) {
    List<String> cells = new ArrayList<>(List.of(name));
    LongStream.concat(
            Stream.of(InstructionKind.values()).mapToLong(tally::instructions),
            LongStream.of(
                tally.bytesRead, tally.bytesWritten, tally.cacheLines, tally.bankConflicts))
        .forEach(count -> cells.add(Long.toString(count)));
    cells.add(Math.round(100 * tally.idleShare()) + "%");
    return cells;
  }
}
