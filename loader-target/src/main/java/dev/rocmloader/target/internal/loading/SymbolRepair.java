package dev.rocmloader.target.internal.loading;

import dev.rocmloader.target.internal.elf.Elf;
import dev.rocmloader.target.internal.elf.Section;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * Gives a stripped code object its symbol table back. Up to ROCm 6.4, HIP crashes without sections
 * named .symtab and .strtab, and HSA reads no other symbols. The dynamic ones serve as well.
 */
final class SymbolRepair {
  private static final String NAMES = ".symtab\0.strtab\0";

  private SymbolRepair() {}

  static boolean hasBothNames(Elf elf) {
    return elf.sections().stream()
        .map(elf::name)
        .toList()
        .containsAll(List.of(NAMES.split("\0", 0)));
  }

  /** Returns a copy, followed by new section names and a section table with two more entries. */
  static ByteBuffer of(byte[] image, SectionRules rules, Section dynamic) {
    List<Section> all = rules.elf.sections();
    int oldNames = (int) rules.names.size();
    int names = oldNames + NAMES.length();
    int table = (rules.extent + names + 7) & -8;
    ByteBuffer copy = ByteBuffer.allocate(table + (all.size() + 2) * Section.BYTES);
    copy.order(ByteOrder.LITTLE_ENDIAN)
        .put(image, 0, rules.extent)
        .put(image, (int) rules.names.offset(), oldNames)
        .put(NAMES.getBytes(StandardCharsets.US_ASCII))
        .putLong(Elf.Field.SECTION_TABLE.at, table)
        .putShort(Elf.Field.SECTION_COUNT.at, (short) (all.size() + 2))
        .position(table);
    for (Section old : all) {
      if (old.equals(rules.names)) {
        old.write(copy, old.name(), old.type(), old.flags(), rules.extent, names, old.link());
      } else if (old.type() == Section.SHT_SYMTAB || old.isLinkersRelocations()) {
        old.write(copy, 0, Section.SHT_PROGBITS, old.flags(), old.offset(), old.size(), old.link());
      } else {
        copy.put(image, (int) old.at(), Section.BYTES);
      }
    }
    dynamic.write(
        copy, oldNames, Section.SHT_SYMTAB, 0, dynamic.offset(), dynamic.size(), all.size() + 1);
    Section strings = all.get(dynamic.link());
    int name = oldNames + NAMES.indexOf(".strtab");
    strings.write(copy, name, strings.type(), 0, strings.offset(), strings.size(), strings.link());
    return copy.clear();
  }
}
