package dev.rocmloader.tests.docs;

import dev.rocmloader.tests.harness.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown page, split into its Java blocks and the lines outside any block. */
record Page(Path file, List<Snippet> snippets, List<String> prose) {
  private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)[^)]*\\)");

  /** README.md, CHANGELOG.md and the pages in docs/. */
  static List<Page> all() throws IOException {
    List<Page> pages = new ArrayList<>();
    pages.add(read(Needs.ROOT.resolve("README.md")));
    pages.add(read(Needs.ROOT.resolve("CHANGELOG.md")));
    try (Stream<Path> files = Files.walk(Needs.ROOT.resolve("docs"))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".md")).sorted().toList()) {
        pages.add(read(file));
      }
    }
    return pages;
  }

  static Page read(Path file) throws IOException {
    List<String> lines = Files.readAllLines(file);
    List<Snippet> snippets = new ArrayList<>();
    List<String> prose = new ArrayList<>();
    int opening = -1;
    for (int i = 0; i < lines.size(); i++) {
      if (!lines.get(i).strip().startsWith("```")) {
        if (opening < 0) {
          prose.add(lines.get(i));
        }
      } else if (opening < 0) {
        opening = i;
      } else {
        if (lines.get(opening).strip().equals("```java")) {
          String code = String.join("\n", lines.subList(opening + 1, i)).stripIndent();
          snippets.add(new Snippet(file, opening + 2, code));
        }
        opening = -1;
      }
    }
    if (opening >= 0) {
      throw new AssertionError(file + ":" + (opening + 1) + ": this block is never closed");
    }
    return new Page(file, snippets, prose);
  }

  /** The relative links that lead to no file, or to no heading in it. */
  List<String> brokenLinks() throws IOException {
    String text = String.join("\n", prose).replaceAll("`[^`]*`", "");
    List<String> broken = new ArrayList<>();
    for (String link : LINK.matcher(text).results().map(match -> match.group(1)).toList()) {
      if (!link.matches("[a-z]+:.*") && !resolves(link)) {
        broken.add(file.getFileName() + ": " + link);
      }
    }
    return broken;
  }

  private boolean resolves(String link) throws IOException {
    String[] parts = link.split("#", 2);
    Path target = parts[0].isEmpty() ? file : file.resolveSibling(parts[0]);
    boolean toHeading = parts.length == 2 && target.toString().endsWith(".md");
    return Files.exists(target) && (!toHeading || read(target).anchors().contains(parts[1]));
  }

  /** As GitHub makes them. */
  private Set<String> anchors() {
    Set<String> anchors = new HashSet<>();
    for (String line : prose) {
      if (line.matches("#+ .*")) {
        String heading = line.substring(line.indexOf(' ')).strip().toLowerCase(Locale.ROOT);
        anchors.add(heading.replaceAll("[^\\p{L}\\d _-]", "").replace(' ', '-'));
      }
    }
    return anchors;
  }
}
