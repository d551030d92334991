package dev.rocmloader.target.internal.elf;

import dev.rocmloader.target.Image.Format;
import dev.rocmloader.target.internal.bytes.ByteRange;
import dev.rocmloader.target.internal.bytes.Magic;
import dev.rocmloader.target.internal.chips.Target;

/** What an image is, by its own bytes and not by its container's label. */
public final class DeviceCode {
  private DeviceCode() {}

  public static Format formatOf(ByteRange contents) {
    Magic magic = Magic.of(contents);
    if (magic == Magic.ELF && Elf.isSupported(contents)) {
      Elf elf = new Elf(contents);
      if (elf.isFor(Elf.EM_AMDGPU)) {
        return elf.get(Elf.Field.TYPE) == Elf.ET_REL ? Format.RELOCATABLE : Format.CODE_OBJECT;
      }
      return elf.isFor(Elf.EM_CUDA) ? Format.CUBIN : Format.OTHER;
    }
    return magic == Magic.BITCODE
        ? Format.BITCODE
        : magic == Magic.SPIRV ? Format.SPIRV : Format.OTHER;
  }

  /** The target that an image's own header states. */
  public static Target targetOf(ByteRange contents) {
    return switch (formatOf(contents)) {
      case CODE_OBJECT, RELOCATABLE -> new CodeObject(new Elf(contents)).target();
      case CUBIN -> Cubin.target(new Elf(contents));
      case BITCODE, SPIRV, OTHER -> Target.UNKNOWN;
    };
  }
}
