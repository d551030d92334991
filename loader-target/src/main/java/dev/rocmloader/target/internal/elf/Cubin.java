package dev.rocmloader.target.internal.elf;

import dev.rocmloader.target.TargetId.Setting;
import dev.rocmloader.target.internal.chips.Target;
import dev.rocmloader.target.internal.elf.Elf.Field;
import java.nio.ByteBuffer;

/** The target of an NVIDIA cubin. */
final class Cubin {
  private static final int FIRST_NEW_ABI = 8;
  private static final int SECTION_COMPATIBILITY = 0x70000086;
  private static final int ATTRIBUTE_ACCELERATED = 9;
  private static final int FORMAT_SIZED = 4;

  private Cubin() {}

  static Target target(Elf elf) {
    int flags = (int) elf.get(Field.FLAGS);
    boolean isNew = elf.get(Field.ABI_VERSION) >= FIRST_NEW_ABI;
    int capability = (isNew ? flags >> 8 : flags) & 0xff;
    if (capability < 10) {
      throw elf.fault(Field.FLAGS, "the cubin's flags name no compute capability");
    }
    boolean specific = (flags & (isNew ? 0x8 : 0x800)) != 0 || isMarkedSpecific(elf);
    return new Target("sm_" + capability + (specific ? "a" : ""), Setting.ANY, Setting.ANY);
  }

  /** CUDA 13 gives sm_90 and sm_90a the same flags, and tells them apart in .nv.compat. */
  private static boolean isMarkedSpecific(Elf elf) {
    Section section = elf.find(SECTION_COMPATIBILITY);
    ByteBuffer attributes =
        section == null ? ByteBuffer.allocate(0) : elf.contents(section).read("its attributes");
    for (int at = 0; at + 4 <= attributes.limit(); ) {
      if (attributes.get(at + 1) == ATTRIBUTE_ACCELERATED) {
        return attributes.get(at + 2) != 0;
      }
      at += 4 + (attributes.get(at) == FORMAT_SIZED ? attributes.getChar(at + 2) : 0);
    }
    return false;
  }
}
