package dev.rocmloader.hip.internal.amd.compiler;

import dev.rocmloader.core.internal.disassembly.Decoding;
import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.hip.internal.link.LinkUnit;
import dev.rocmloader.hip.internal.link.Piece;
import dev.rocmloader.target.ArchInfo;
import dev.rocmloader.target.KernelInfo;
import dev.rocmloader.target.internal.loading.MachineCode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps machine code of one wave size from being linked with code of the other. */
final class ObjectWaves {
  /** An object states no wave size for its functions, but the width of their masks shows it. */
  private static final Pattern MASK =
      Pattern.compile(
          "s_\\w+_saveexec_b(32|64)|s_\\w+_b64 exec,|s_(and|or|xor|andn2|and_not1)_b32 exec_lo,");

  private ObjectWaves() {}

  /** {@code compiled} says whether the link also makes code of its own, for its wave size. */
  static void check(
      LinkUnit unit, List<Piece> objects, boolean compiled, Installation installation) {
    if (ArchInfo.of(unit.target()).waveSize() == 64) {
      return; // Such a chip has no other size.
    }
    String first = "the rest of the link, with ROCm's device libraries,";
    int expected = compiled ? unit.waveSize() : 0;
    for (Piece object : objects) {
      int size = of(object, unit.target().processor(), installation);
      if (expected == 0) {
        first = object.name();
        expected = size;
      } else if (size != 0 && size != expected) {
        throw unit.refusal(
            "%s was built for waves of %d threads, but %s is for waves of %d. Give -mwavefrontsize64 to every input and to the link, or to none."
                .formatted(object.name(), size, first, expected));
      }
    }
  }

  /** 0 if nothing shows it. Kernels that call no other input may have any size. */
  private static int of(Piece object, String processor, Installation installation) {
    List<KernelInfo> kernels = CallRegisters.kernels(object);
    if (!kernels.isEmpty()) {
      return CallRegisters.sharesFunctions(object) ? kernels.get(0).waveSize() : 0;
    }
    for (MachineCode part : MachineCode.of(object.name(), object.bytes())) {
      for (var line : Decoding.lines(installation, processor, part.name(), part.bytes())) {
        Matcher mask = MASK.matcher(line.toString());
        if (mask.find()) {
          return mask.group().contains("_b64") ? 64 : 32;
        }
      }
    }
    return 0;
  }
}
