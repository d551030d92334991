package dev.rocmloader.tests.packaging;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A reader of a page that goes step by step. An {@code sh} block is run, and a block after "as
 * `NAME`:" is saved. Any other is part of what the command before it prints, with "..." for what is
 * left out.
 */
final class Tutorial {
  private static final Pattern BLOCK =
      Pattern.compile("(?ms)(?:as\\s+`([^`]+)`:\\s+)?^```(\\w+)\n(.*?)^```$");

  private sealed interface Step {}

  private record Save(String file, String text) implements Step {}

  private record Run(String command, List<String> shown) implements Step {}

  private final List<Step> steps = new ArrayList<>();

  Tutorial(String page) throws IOException {
    Matcher block = BLOCK.matcher(Files.readString(Needs.ROOT.resolve(page)));
    while (block.find()) {
      if (block.group(1) != null) {
        steps.add(new Save(block.group(1), block.group(3)));
      } else if (block.group(2).equals("sh")) {
        steps.add(new Run(block.group(3), new ArrayList<>()));
      } else {
        ((Run) steps.get(steps.size() - 1)).shown.add(block.group(3));
      }
    }
  }

  /** The first step, which is taken in a clone. */
  String installCommand() {
    return ((Run) steps.get(0)).command;
  }

  /** The same without that step. */
  Tutorial afterInstalling() {
    steps.remove(0);
    return this;
  }

  /** Takes the steps in a folder, and returns all that their commands printed. */
  String follow(Workspace workspace, Path folder) throws IOException {
    StringBuilder printed = new StringBuilder();
    for (Step step : steps) {
      if (step instanceof Save save) {
        Files.writeString(folder.resolve(save.file), save.text);
      } else if (step instanceof Run run) {
        Outcome outcome = workspace.shell(folder, run.command);
        boolean fails = run.shown.stream().anyMatch(text -> text.contains("BUILD FAILURE"));
        assertThat(outcome.status())
            .as("%s%s", run.command, outcome.all())
            .isEqualTo(fails ? 1 : 0);
        run.shown.forEach(text -> assertThat(outcome.out()).containsPattern(pattern(text)));
        printed.append(outcome.all());
      }
    }
    return printed.toString();
  }

  private static String pattern(String shown) {
    return Arrays.stream(shown.split("\\.\\.\\."))
        .map(part -> Arrays.stream(part.strip().split("\\s+")))
        .map(words -> words.map(Pattern::quote).collect(joining("\\s+")))
        .collect(joining(".*?", "(?s)", ""));
  }
}
