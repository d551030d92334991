package dev.rocmloader.tests.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.tests.harness.Command;
import dev.rocmloader.tests.harness.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DocsTest {
  @TempDir Path folder;

  /** The tutorial's files need generated interfaces, so CloneTest builds and runs those. */
  @Test
  void everyJavaSnippetCompiles() throws IOException {
    List<Snippet> snippets =
        Page.all().stream()
            .flatMap(page -> page.snippets().stream())
            .filter(snippet -> !snippet.code().startsWith("package demo;"))
            .toList();
    assertThat(snippets).isNotEmpty();
    assertThat(Snippet.errors(snippets, folder)).isEmpty();
  }

  @Test
  void everyRelativeLinkResolves() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Page page : Page.all()) {
      broken.addAll(page.brokenLinks());
    }
    assertThat(broken).isEmpty();
  }

  @Test
  void theChartShowsTheTablesFigures() {
    Path drawn = folder.resolve("launch.svg");
    Command.run(Needs.ROOT.resolve("scripts/draw-chart"), drawn).succeeded();
    assertThat(Needs.ROOT.resolve("docs/images/launch.svg"))
        .as("The chart, which scripts/draw-chart brings up to date")
        .hasSameTextualContentAs(drawn);
  }

  @Test
  void aWrongSnippetOfEachKindIsFoundWithItsLine() throws IOException {
    Page page =
        page(
            """
            ```java
            Hip.device(0);
            Hip.nothing();
            ```
            - In a list:
              ```java
              @Test
              void launches(Device gpu) { gpu.nothing(); }
              ```
            ```java
            import java.util.List;
            public class Whole { List<Device> notImported; }
            ```
            ```java
            public final class Whole { Device gpu = 1; }
            ```
            """);
    assertThat(Snippet.errors(page.snippets(), folder))
        .map(error -> error.substring(0, error.indexOf(' ')))
        .containsExactlyInAnyOrder("page.md:3:", "page.md:8:", "page.md:12:", "page.md:15:");
  }

  @Test
  void aLinkToAMissingFileOrHeadingIsFound() throws IOException {
    Page page =
        page(
            """
            # What is `native:N`?
            [a](#what-is-nativen) [b](page.md#gone) [c](gone.md) [d](page.md) `f[0](x)`
            """);
    assertThat(page.brokenLinks()).containsExactly("page.md: page.md#gone", "page.md: gone.md");
  }

  private Page page(String text) throws IOException {
    return Page.read(Files.writeString(folder.resolve("page.md"), text));
  }
}
