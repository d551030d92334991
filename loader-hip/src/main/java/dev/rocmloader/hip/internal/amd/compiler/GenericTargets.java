package dev.rocmloader.hip.internal.amd.compiler;

import dev.rocmloader.target.TargetId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Makes clang link the device libraries for a generic target. comgr has them, but under file names
 * in which clang does not recognise the target. They differ only in the ISA's number, so clang's
 * driver is told of the chip with the same number, and the compiler proper of the generic target.
 */
final class GenericTargets {
  private static final Map<String, String> SAME_LIBRARIES =
      Map.of(
          "gfx9-generic", "gfx900",
          "gfx9-4-generic", "gfx942",
          "gfx10-1-generic", "gfx1010",
          "gfx10-3-generic", "gfx1030",
          "gfx11-generic", "gfx1103",
          "gfx12-generic", "gfx1200");

  private GenericTargets() {}

  /** For HIPRTC, which would take the usual spellings for itself. */
  static List<String> options(TargetId target) {
    List<String> options = new ArrayList<>();
    if (target.isGeneric()) {
      options.add("-mcode-object-version=6");
    }
    options.addAll(disguise(target, List.of("--no-cuda-gpu-arch=" + target), "--cuda-gpu-arch="));
    return options;
  }

  /** For the step of a link that adds the device libraries to bitcode. */
  static List<String> linkOptions(TargetId target) {
    return disguise(target, List.of(), "-mcpu=");
  }

  private static List<String> disguise(TargetId target, List<String> first, String choice) {
    String chip = SAME_LIBRARIES.get(target.processor());
    if (chip == null) {
      return List.of();
    }
    List<String> options = new ArrayList<>(first);
    options.add(choice + chip + target.toString().substring(target.processor().length()));
    options.addAll(List.of("-Xclang", "-target-cpu", "-Xclang", target.processor()));
    return options;
  }
}
