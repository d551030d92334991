package dev.rocmloader.cli.generate;

import dev.rocmloader.target.TargetId;
import dev.rocmloader.target.internal.types.Signature;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** One interface for all of a file's targets, each of which may see other declarations. */
final class CommonInterface {
  final List<Signature> kernels;

  /** A sentence for each reason why the interface would be wrong on some target. */
  final List<String> faults = new ArrayList<>();

  final boolean pointsAtTheSame;
  private final InterfaceSource source;

  CommonInterface(
      KernelFile file, Map<TargetId, List<Signature>> declared, Map<String, String> methods) {
    // AMD's come first, as only its compiler states alignments.
    List<TargetId> targets =
        declared.keySet().stream().sorted(Comparator.comparing(TargetId::isNvidia)).toList();
    TargetId first = targets.get(0);
    kernels = declared.getOrDefault(first, List.of());
    source = new InterfaceSource(file, kernels, methods);
    boolean same = true;
    for (TargetId target : targets.subList(1, targets.size())) {
      List<Signature> theirs = declared.getOrDefault(target, List.of());
      String start = "One interface cannot serve " + first + " and " + target + ", as ";
      if (target.isNvidia() == first.isNvidia()) {
        InterfaceSource other = new InterfaceSource(file, theirs, methods);
        source.differences(other).forEach(what -> faults.add(start + what + " differs."));
        same &= source.pointsAtTheSame(other);
      } else if (!symbols(kernels).equals(symbols(theirs))) {
        // The platforms spell the same types differently, so no more is compared.
        faults.add(
            "%stheir kernels are %s and %s. Declare them extern \"C\"."
                .formatted(start, symbols(kernels), symbols(theirs)));
      }
    }
    pointsAtTheSame = same;
  }

  private static List<String> symbols(List<Signature> kernels) {
    return kernels.stream().map(Signature::symbol).toList();
  }

  String text() {
    return source.text(pointsAtTheSame);
  }
}
