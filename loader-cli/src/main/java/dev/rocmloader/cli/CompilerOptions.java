package dev.rocmloader.cli;

import dev.rocmloader.hip.Arch;
import dev.rocmloader.target.TargetId;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Stack;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options of every command that compiles. */
final class CompilerOptions {
  @Option(
      names = "--arch",
      required = true,
      arity = "1..*",
      split = "[,;]",
      splitSynopsisLabel = ",",
      paramLabel = "SPEC",
      description = "native, native:N or a target id.")
  List<String> specs = new ArrayList<>();

  @Option(names = "-I", paramLabel = "FOLDER", description = "Search a folder for headers.")
  List<Path> folders = new ArrayList<>();

  @Option(names = "-D", paramLabel = "NAME[=VALUE]", description = "Define a macro.")
  List<String> macros = new ArrayList<>();

  @Option(
      names = "-X",
      paramLabel = "OPTION",
      parameterConsumer = Verbatim.class,
      description = "Pass an option to the compiler.")
  List<String> options = new ArrayList<>();

  /**
   * Takes the next word whatever it looks like. picocli would refuse -Xclang, as it starts with -X.
   */
  static final class Verbatim implements IParameterConsumer {
    @Override
    public void consumeParameters(Stack<String> words, ArgSpec option, CommandSpec command) {
      if (words.isEmpty()) {
        throw new ParameterException(command.commandLine(), "An OPTION is missing at the end.");
      }
      List<String> values = option.getValue();
      values.add(words.pop());
    }
  }

  List<TargetId> targets() {
    return specs.stream().map(spec -> Arch.resolve(spec.strip()).target()).distinct().toList();
  }
}
