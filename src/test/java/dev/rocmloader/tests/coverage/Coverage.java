package dev.rocmloader.tests.coverage;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.emulator.internal.chips.EmulatedChip;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.Image;
import dev.rocmloader.target.KernelInfo;
import dev.rocmloader.target.internal.loading.MachineCode;
import dev.rocmloader.tests.coverage.Verdicts.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists what some files' kernels need and the emulator lacks. See scripts/emulator-coverage. */
public final class Coverage {
  /** The kernels that lack one thing. */
  private static final class Gap {
    final String example;
    int kernels;

    Gap(String example) {
      this.example = example;
    }
  }

  private final EmulatedChip chip;
  private final Verdicts verdicts;
  private final Map<String, Gap> gaps = new TreeMap<>();
  private int kernels;
  private int covered;

  Coverage(EmulatedChip chip) {
    this.chip = chip;
    verdicts = new Verdicts(chip);
  }

  public static void main(String[] arguments) {
    try {
      List<Coverage> all = of(List.of(arguments));
      all.forEach(System.out::println);
      System.exit(all.stream().allMatch(each -> each.gaps.isEmpty()) ? 0 : 1);
    } catch (IOException | IllegalArgumentException | UnavailableException e) {
      System.err.println(e.getMessage());
      System.exit(2);
    }
  }

  /** Takes chips, files and folders. Without a chip, it takes all that the emulator runs. */
  public static List<Coverage> of(List<String> arguments) throws IOException {
    List<EmulatedChip> chips = new ArrayList<>();
    List<Path> files = new ArrayList<>();
    for (String argument : arguments) {
      EmulatedChip chip = EmulatedChip.named(argument);
      if (chip != null) {
        chips.add(chip);
      } else {
        files.addAll(filesAt(Path.of(argument)));
      }
    }
    Map<String, Coverage> found = new TreeMap<>();
    for (Path file : files) {
      try (GpuBinary binary = GpuBinary.open(file)) {
        for (Image image : binary.images()) {
          EmulatedChip chip = EmulatedChip.named(image.target().processor());
          if (chip != null && (chips.isEmpty() || chips.contains(chip)) && isMachineCode(image)) {
            found.computeIfAbsent(chip.name(), name -> new Coverage(chip)).add(image);
          }
        }
      }
    }
    if (found.isEmpty()) {
      throw new IllegalArgumentException(
          "These files have no machine code for "
              + (chips.isEmpty() ? EmulatedChip.ALL : chips)
                  .stream().map(EmulatedChip::name).toList()
              + '.');
    }
    return List.copyOf(found.values());
  }

  private static boolean isMachineCode(Image image) {
    return image.format() == Image.Format.CODE_OBJECT || image.format() == Image.Format.RELOCATABLE;
  }

  private static List<Path> filesAt(Path path) throws IOException {
    if (!Files.exists(path)) {
      throw new IOException(path + " is neither a file nor a chip that the emulator runs.");
    } else if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> all = Files.walk(path)) {
      return all.filter(file -> file.toString().matches(".*\\.(co|hsaco|o)")).sorted().toList();
    }
  }

  /** A kernel that makes calls is taken to need all the image's other functions. */
  private void add(Image image) {
    Set<String> names = image.kernels().stream().map(KernelInfo::name).collect(Collectors.toSet());
    Map<String, Set<Verdict>> ofKernels = new HashMap<>();
    Set<Verdict> ofCallees = new HashSet<>();
    for (MachineCode function : MachineCode.of(image.toString(), image.bytes())) {
      Set<Verdict> found = verdicts.on(function.name(), unpadded(function.bytes()));
      if (names.contains(function.name())) {
        ofKernels.put(function.name(), found);
      } else {
        ofCallees.addAll(found);
      }
    }
    for (String name : names) {
      // Without a symbol, its code is among the rest.
      Set<Verdict> found = ofKernels.getOrDefault(name, ofCallees);
      Map<String, String> examples = new HashMap<>();
      Stream.concat(
              found.stream(), found.contains(Verdicts.CALLS) ? ofCallees.stream() : Stream.of())
          .filter(verdict -> !verdict.lacks().isEmpty())
          .forEach(verdict -> examples.putIfAbsent(verdict.lacks(), verdict.text()));
      examples.forEach((lack, text) -> gaps.computeIfAbsent(lack, key -> new Gap(text)).kernels++);
      kernels++;
      covered += examples.isEmpty() ? 1 : 0;
    }
  }

  /** A function of assembly may have no size, and so take in the zeros before the next one. */
  private static byte[] unpadded(byte[] code) {
    int end = code.length;
    while (end > 0 && code[end - 1] == 0) {
      end--;
    }
    return Arrays.copyOf(code, Math.min(code.length, (end + 3) & -Integer.BYTES));
  }

  @Override
  public String toString() {
    StringBuilder text =
        new StringBuilder(
            String.format(
                Locale.ROOT,
                "%s: the emulator knows every instruction of %,d of %,d kernels,"
                    + " which have %,d different ones.",
                chip.name(),
                covered,
                kernels,
                verdicts.distinct()));
    gaps.forEach(
        (lack, gap) ->
            text.append("%n%7d  %s%n%9s%s".formatted(gap.kernels, lack, "", gap.example)));
    return text.toString();
  }
}
