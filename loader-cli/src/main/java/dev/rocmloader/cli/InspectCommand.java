package dev.rocmloader.cli;

import dev.rocmloader.emulator.internal.coverage.Coverage;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.Image;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Stack;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "inspect",
    description = "Lists the GPU code in a code object, bundle, library, program or archive.",
    footer = {
      "  rocm-loader inspect --kernels kernels.hsaco",
      "  rocm-loader inspect kernels.hsaco --disassemble saxpy",
      "  rocm-loader inspect --extract images librocblas.so"
    })
final class InspectCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE", description = "The file to read.")
  Path file = Path.of("");

  @Option(names = "--kernels", description = "Add each kernel, with its registers and memory.")
  boolean kernels;

  @Option(names = "--arguments", description = "Add each kernel's arguments too.")
  boolean arguments;

  @Option(names = "--json", description = "Print the images and their kernels as JSON.")
  boolean json;

  @Option(
      names = "--emulator",
      arity = "0..1",
      paramLabel = "CHIP",
      parameterConsumer = OptionalValue.class,
      description =
          "Say what the kernels need and the emulator lacks, for all chips or for one. This needs ROCm.")
  @Nullable String emulated;

  @Option(names = "--extract", paramLabel = "DIR", description = "Write each image into a folder.")
  @Nullable Path folder;

  @Option(
      names = "--disassemble",
      arity = "0..1",
      paramLabel = "KERNEL",
      parameterConsumer = OptionalValue.class,
      description = "Print the instructions of all functions, or of one. This needs ROCm.")
  @Nullable String disassembled;

  /**
   * Returns the command for a plain listing, and otherwise null. Starting picocli takes half as
   * long as listing a library of a gigabyte.
   */
  static @Nullable InspectCommand withoutParser(String[] words) {
    if (words.length < 2 || !words[0].equals("inspect")) {
      return null;
    }
    List<String> rest = new ArrayList<>(List.of(words).subList(1, words.length));
    InspectCommand command = new InspectCommand();
    command.json = rest.remove("--json");
    command.kernels = rest.remove("--kernels");
    command.arguments = rest.remove("--arguments");
    if (rest.size() != 1 || rest.get(0).startsWith("-") || !new File(rest.get(0)).isFile()) {
      return null;
    }
    command.file = Path.of(rest.get(0));
    return command;
  }

  /** Takes the next word, unless that is an option or the file. */
  static final class OptionalValue implements IParameterConsumer {
    @Override
    public void consumeParameters(Stack<String> words, ArgSpec option, CommandSpec command) {
      boolean hasFile = !command.positionalParameters().get(0).originalStringValues().isEmpty();
      boolean takes =
          !words.isEmpty()
              && !words.peek().startsWith("-")
              && (hasFile || (words.size() > 1 && !new File(words.peek()).isFile()));
      option.setValue(takes ? words.pop() : "");
    }
  }

  @Override
  public Integer call() throws IOException {
    if (disassembled != null && (json || kernels || arguments)) {
      throw new IllegalArgumentException(
          "--disassemble cannot be combined with --json, --kernels or --arguments.");
    }
    if (emulated != null && (json || kernels || arguments || disassembled != null)) {
      throw new IllegalArgumentException("--emulator cannot be combined with another listing.");
    }
    try (GpuBinary binary = GpuBinary.open(file);
        Progress progress = Progress.onStandardError()) {
      List<Image> images = binary.images();
      List<Path> files = folder == null ? List.of() : extract(images, folder, progress);
      Listing listing = new Listing(System.out, progress);
      binary.unlistedCode().forEach(System.err::println);
      if (disassembled != null) {
        return new AssemblyListing(listing, progress, disassembled).write(images);
      } else if (emulated != null) {
        return writeCoverage(images, emulated);
      } else if (json) {
        new JsonListing(listing, arguments).write(images, files);
      } else if (images.isEmpty()) {
        if (binary.unlistedCode().isEmpty()) {
          System.err.println(file + " holds no GPU code.");
        }
      } else {
        TextListing text = new TextListing(listing, arguments);
        text.writeImages(images, files);
        if (kernels || arguments) {
          text.writeKernels(images);
        }
      }
      listing.flush();
    }
    return 0;
  }

  private int writeCoverage(List<Image> images, String chip) {
    List<Coverage> all =
        Coverage.of(
            images.stream()
                .filter(image -> chip.isEmpty() || image.target().processor().equals(chip))
                .toList());
    if (all.isEmpty()) {
      throw new IllegalArgumentException(
          file
              + " has no machine code for "
              + (chip.isEmpty() ? "a chip" : chip + ", or that is no chip")
              + " that the emulator runs.");
    }
    all.forEach(System.out::println);
    return all.stream().allMatch(Coverage::isComplete) ? 0 : Main.FAILED;
  }

  private static List<Path> extract(List<Image> images, Path folder, Progress progress)
      throws IOException {
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new IllegalArgumentException("Cannot extract into " + folder + ": it is not a folder.");
    }
    List<Path> files = new ArrayList<>();
    for (Image image : images) {
      progress.show("Extracting", files.size(), images.size());
      files.add(image.extractTo(folder));
    }
    return files;
  }
}
