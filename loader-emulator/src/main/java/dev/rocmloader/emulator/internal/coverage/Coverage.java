package dev.rocmloader.emulator.internal.coverage;

import dev.rocmloader.emulator.internal.chips.EmulatedChip;
import dev.rocmloader.emulator.internal.coverage.Verdicts.Verdict;
import dev.rocmloader.target.Image;
import dev.rocmloader.target.KernelInfo;
import dev.rocmloader.target.internal.loading.MachineCode;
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

/** What one chip's kernels need and the emulator lacks. */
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

  private Coverage(EmulatedChip chip) {
    this.chip = chip;
    verdicts = new Verdicts(chip);
  }

  /** One for each chip that the emulator runs and that these have machine code for. */
  public static List<Coverage> of(List<Image> images) {
    Map<String, Coverage> found = new TreeMap<>();
    for (Image image : images) {
      EmulatedChip chip = EmulatedChip.named(image.target().processor());
      boolean isMachineCode =
          image.format() == Image.Format.CODE_OBJECT || image.format() == Image.Format.RELOCATABLE;
      if (chip != null && isMachineCode) {
        found.computeIfAbsent(chip.name(), name -> new Coverage(chip)).add(image);
      }
    }
    return List.copyOf(found.values());
  }

  public boolean isComplete() {
    return gaps.isEmpty();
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
