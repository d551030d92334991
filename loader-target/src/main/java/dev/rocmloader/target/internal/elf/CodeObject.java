package dev.rocmloader.target.internal.elf;

import dev.rocmloader.target.TargetId.Setting;
import dev.rocmloader.target.internal.bytes.ByteRange;
import dev.rocmloader.target.internal.chips.Chip;
import dev.rocmloader.target.internal.chips.Target;
import dev.rocmloader.target.internal.elf.Elf.Field;
import dev.rocmloader.target.internal.metadata.KernelNote;
import dev.rocmloader.target.internal.metadata.MetadataNote;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;

/** An AMDGPU ELF file: its target, and its kernels from the metadata note or the descriptors. */
public final class CodeObject {
  private static final int NOTE_METADATA = 32;
  private static final int NOTE_HEADER_SIZE = 12;

  private final Elf elf;

  public CodeObject(Elf elf) {
    this.elf = elf;
  }

  public int version() {
    return (int) elf.get(Field.ABI_VERSION) + 2;
  }

  Target target() {
    int flags = (int) elf.get(Field.FLAGS);
    Chip chip = Chip.withElfMachine(flags & 0xff);
    if (chip == null) {
      // The note spells out a chip that is newer than the table.
      return readNotes(Target.UNKNOWN).statedTarget();
    }
    if (version() < 4) {
      // One bit each, and no way to say "either".
      return new Target(
          chip.name,
          chip.hasSramecc ? setting(2 + ((flags >> 9) & 1)) : Setting.ANY,
          chip.hasXnack ? setting(2 + ((flags >> 8) & 1)) : Setting.ANY);
    }
    return new Target(chip.name, setting((flags >> 10) & 3), setting((flags >> 8) & 3));
  }

  private static Setting setting(int bits) {
    return bits == 3 ? Setting.ON : bits == 2 ? Setting.OFF : Setting.ANY;
  }

  public List<KernelNote> kernels() {
    if (version() < 3) {
      throw elf.fault(
          Field.ABI_VERSION,
          "code object version 2 is obsolete; compile with -mcode-object-version=4 or later");
    }
    Target target = target();
    MetadataNote notes = readNotes(target);
    if (elf.sections().isEmpty() && !notes.found()) {
      throw elf.fault(
          Field.SECTION_TABLE, "the code object has neither a metadata note nor a section table");
    }
    List<KernelNote> kernels = notes.kernels();
    new KernelDescriptors(elf, target).addMissing(kernels, notes.symbols());
    return List.copyOf(kernels);
  }

  private MetadataNote readNotes(Target target) {
    MetadataNote metadata = new MetadataNote(target);
    metadataNotes(metadata::read);
    return metadata;
  }

  /** Gives the body of each metadata note. Linking several objects leaves one from each. */
  public void metadataNotes(Consumer<ByteRange> reader) {
    List<ByteRange> areas =
        elf.sections().isEmpty()
            ? elf.segments().stream()
                .filter(each -> each.type() == Segment.PT_NOTE)
                .map(elf::contents)
                .toList()
            : elf.sections().stream()
                .filter(each -> each.type() == Section.SHT_NOTE)
                .map(elf::contents)
                .toList();
    long total = 0;
    for (ByteRange area : areas) {
      total += area.size();
      if (total > elf.file.size()) {
        throw area.fault(0, "the ELF note sections overlap");
      }
      for (long at = 0; area.size() - at >= NOTE_HEADER_SIZE; ) {
        ByteBuffer header = area.read(at, NOTE_HEADER_SIZE, "an ELF note");
        long ownerSize = Integer.toUnsignedLong(header.getInt());
        long size = Integer.toUnsignedLong(header.getInt());
        ByteRange owner = area.slice(at + NOTE_HEADER_SIZE, ownerSize, "an ELF note's owner");
        at += NOTE_HEADER_SIZE + padded(ownerSize);
        ByteRange body = area.slice(at, size, "an ELF note");
        at += padded(size);
        if (header.getInt() == NOTE_METADATA && owner.text(0, 8, "the owner").equals("AMDGPU")) {
          reader.accept(body);
        }
      }
    }
  }

  private static long padded(long size) {
    return (size + 3) & -4;
  }
}
