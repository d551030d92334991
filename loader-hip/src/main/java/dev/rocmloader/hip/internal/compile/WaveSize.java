package dev.rocmloader.hip.internal.compile;

import dev.rocmloader.hip.internal.toolchain.CompileOutput;
import dev.rocmloader.target.ArchInfo;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.KernelInfo;
import dev.rocmloader.target.TargetId;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The value of {@code ROCM_LOADER_WAVE_SIZE}: foreseen from the options, then held to the code. */
final class WaveSize {
  private static final Pattern CHOICE =
      Pattern.compile("(?<!\\S)(?:(-m|\\+)|-mno-|-)wavefrontsize64(?!\\S)");

  private WaveSize() {}

  static int expected(TargetId target, Options options) {
    int usual = ArchInfo.of(target).waveSize();
    int size = usual;
    Matcher choice =
        CHOICE.matcher(
            String.join(" ", options.passed) + ' ' + String.join(" ", Environment.APPENDED.passed));
    while (choice.find()) {
      size = choice.group(1) != null ? 64 : usual;
    }
    return size;
  }

  /** The size that all of the code's kernels have, if there is one, or else the job's. */
  static int actual(Job job, CompileOutput output) {
    List<Integer> sizes = kernels(output).stream().map(KernelInfo::waveSize).distinct().toList();
    return sizes.size() == 1 ? sizes.get(0) : job.waveSize();
  }

  /** None if the output is not an AMD code object. */
  static List<KernelInfo> kernels(CompileOutput output) {
    try (GpuBinary binary = GpuBinary.of(output.code())) {
      return binary.images().stream().flatMap(image -> image.kernels().stream()).toList();
    } catch (IllegalArgumentException e) {
      return List.of();
    }
  }
}
