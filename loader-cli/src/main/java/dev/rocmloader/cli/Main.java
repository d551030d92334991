package dev.rocmloader.cli;

import dev.rocmloader.core.Configuration;
import dev.rocmloader.core.Rocm;
import dev.rocmloader.core.UnavailableException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.ScopeType;

/** Parses the command line, and turns each kind of failure into its exit status. */
@Command(
    name = "rocm-loader",
    description = "Finds, compiles for and tests the GPUs that a JVM can reach.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    subcommands = {
      ArchCommand.class,
      DevicesCommand.class,
      CompileCommand.class,
      GenerateCommand.class,
      InspectCommand.class,
      RunCommand.class,
      SelftestCommand.class,
      DoctorCommand.class,
      AutoComplete.GenerateCompletion.class
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  rocm-loader devices",
      "  rocm-loader arch native:1",
      "  rocm-loader selftest --set emulate=gfx942,gfx1100",
      "  source <(rocm-loader generate-completion)"
    },
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {
      "0:done",
      "1:failed",
      "2:wrong usage or bad input",
      "3:no runtime, or no such device"
    })
public final class Main {
  static final int FAILED = 1;
  static final int BAD_INPUT = 2;
  static final int UNAVAILABLE = 3;

  @Option(
      names = "--verbose",
      scope = ScopeType.INHERIT,
      description = "Print a stack trace with an error.")
  boolean verbose;

  private final Map<String, String> settings = new LinkedHashMap<>();

  private Main() {}

  public static void main(String[] arguments) {
    // The library's warnings, on one line like the command's errors. The second property is for a
    // JDK without java.logging.
    for (String format :
        List.of("java.util.logging.SimpleFormatter.format", "jdk.system.logger.format")) {
      System.getProperties().putIfAbsent(format, "rocm-loader: %4$s: %5$s%n");
    }
    Main main = new Main();
    InspectCommand inspect = InspectCommand.withoutParser(arguments);
    System.exit(inspect != null ? main.run(inspect) : main.parseAndRun(arguments));
  }

  private int run(InspectCommand inspect) {
    try {
      Rocm.configure().apply();
      return inspect.call();
    } catch (IOException | RuntimeException e) {
      return report(e, new PrintWriter(System.err, true, Charset.defaultCharset()));
    }
  }

  private int parseAndRun(String[] arguments) {
    CommandLine line = new CommandLine(this);
    // What follows a program's name is the program's.
    Objects.requireNonNull(line.getSubcommands().get("run")).setStopAtPositional(true);
    return line.setExpandAtFiles(false)
        .setExecutionStrategy(this::execute)
        .setExecutionExceptionHandler((e, command, parsed) -> report(e, command.getErr()))
        .execute(arguments);
  }

  @Option(
      names = "--set",
      scope = ScopeType.INHERIT,
      paramLabel = "NAME=VALUE",
      description = "A setting, such as path=/opt/rocm or emulate=gfx942.")
  void set(Map<String, String> more) {
    settings.putAll(more);
  }

  private int execute(ParseResult parsed) {
    CommandLine command = parsed.commandSpec().commandLine();
    try {
      Configuration configuration = Rocm.configure();
      settings.forEach(configuration::set);
      configuration.apply();
    } catch (IllegalArgumentException e) {
      return report(e, command.getErr());
    }
    int status = new RunLast().execute(parsed);
    return status == 0 && System.out.checkError()
        ? report(new IllegalStateException("Cannot write the output."), command.getErr())
        : status;
  }

  private int report(Exception failure, PrintWriter err) {
    Exception e = failure instanceof UncheckedIOException wrapper ? wrapper.getCause() : failure;
    err.println("rocm-loader: " + message(e != null ? e : failure));
    if (verbose) {
      failure.printStackTrace(err);
    }
    err.flush();
    if (e instanceof UnavailableException) {
      return UNAVAILABLE;
    }
    return e instanceof IllegalArgumentException || e instanceof IOException ? BAD_INPUT : FAILED;
  }

  private static String message(Exception e) {
    if (e instanceof NoSuchFileException) {
      return e.getMessage() + ": no such file or folder";
    }
    if (e instanceof AccessDeniedException) {
      return e.getMessage() + ": permission denied";
    }
    return e.getMessage() != null ? e.getMessage() : e.toString();
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"rocm-loader " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
