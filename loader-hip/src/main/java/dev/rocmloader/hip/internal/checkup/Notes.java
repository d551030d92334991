package dev.rocmloader.hip.internal.checkup;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the doctor has seen so far. The probe's thread writes here too. */
public final class Notes {
  private final Map<String, List<String>> sections = new LinkedHashMap<>();
  private final List<Fault> faults = new ArrayList<>();

  public synchronized void add(String heading, Object line) {
    sections.computeIfAbsent(heading, unused -> new ArrayList<>()).add(line.toString());
  }

  public synchronized void add(Fault fault) {
    faults.add(fault);
  }

  public synchronized List<Fault> faults() {
    return List.copyOf(faults);
  }

  /** The sections, as two columns. */
  public synchronized String table() {
    StringBuilder text = new StringBuilder();
    sections.forEach(
        (heading, lines) -> {
          for (int i = 0; i < lines.size(); i++) {
            text.append(String.format("%-13s %s\n", i == 0 ? heading : "", lines.get(i)));
          }
        });
    return text.toString();
  }
}
