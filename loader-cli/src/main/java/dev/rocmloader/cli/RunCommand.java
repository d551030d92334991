package dev.rocmloader.cli;

import dev.rocmloader.cli.run.GuestProgram;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "run",
    description = {
      "Runs a program and its children on emulated GPUs, by default one gfx942.",
      "The exit status is the program's, or 1 if that is 0 and a kernel failed.",
      "With --verbose, each kernel is named as it starts."
    },
    footer = {
      "  rocm-loader run -- ./saxpy",
      "  rocm-loader run --set emulate=gfx1100 -- ctest --output-on-failure"
    })
final class RunCommand implements Callable<Integer> {
  @ParentCommand @Nullable Main main;

  @Option(names = "--counts", description = "Prints a table of what each launch would cost a card.")
  boolean counts;

  @Parameters(arity = "1..*", paramLabel = "PROGRAM ARGUMENT", description = "What to run.")
  List<String> words = List.of();

  @Override
  public Integer call() throws IOException {
    GuestProgram.become(words.size(), main != null && main.verbose, counts);
    return Main.FAILED;
  }
}
