package dev.rocmloader.target.internal.loading;

import dev.rocmloader.target.internal.elf.Elf;
import dev.rocmloader.target.internal.elf.Elf.Field;
import dev.rocmloader.target.internal.elf.Section;
import dev.rocmloader.target.internal.elf.SymbolTable;

/** Checks a code object's header and section table, whose every index the loader follows. */
final class SectionRules {
  private static final int OS_HSA = 64;

  final Elf elf;
  final Section names;

  /** How much of the file the runtime sees. It gets no size, and measures to the last section. */
  final int extent;

  SectionRules(Elf elf) {
    this.elf = elf;
    long table = elf.get(Field.SECTION_TABLE);
    long count = elf.get(Field.SECTION_COUNT);
    if (table == 0 || count == 0) {
      throw elf.fault(
          Field.SECTION_TABLE,
          "the code object has no section table, which ROCm needs; strip it without --strip-sections");
    }
    checkHeader();
    require(
        table >= Elf.HEADER_BYTES && table % 8 == 0,
        Field.SECTION_TABLE.at,
        "the section table is misplaced");
    require(
        count < SymbolTable.SHN_LORESERVE - 2,
        Field.SECTION_COUNT.at,
        "there are too many sections");
    long last = table;
    long end = table + count * Section.BYTES;
    long needed = end;
    for (Section section : elf.sections()) {
      checkPlace(section, section.at() == table);
      needed = Math.max(needed, section.end());
      if (section.offset() > last) {
        last = section.offset();
        end = section.end();
      }
    }
    extent = (int) end;
    require(needed <= extent, table, "sections overlap the end of the code object");
    names = strings((int) elf.get(Field.NAMES_SECTION), Field.NAMES_SECTION.at);
    elf.sections().forEach(this::checkContent);
  }

  void require(boolean holds, long at, String otherwise) {
    if (!holds) {
      throw elf.file.fault(at, otherwise + ", so the code object is damaged");
    }
  }

  /** The section that the field at an offset refers to. */
  Section get(int index, long at) {
    require(
        index > 0 && index < elf.sections().size(), at, "a section that does not exist is used");
    return elf.section(index);
  }

  Section strings(int index, long at) {
    Section section = get(index, at);
    require(section.type() == Section.SHT_STRTAB, at, "names are sought outside a string table");
    return section;
  }

  private void checkHeader() {
    require(
        elf.get(Field.IDENT_VERSION) == 1 && elf.get(Field.VERSION) == 1,
        Field.VERSION.at,
        "the ELF version is not 1");
    if (elf.get(Field.OS_ABI) != OS_HSA) {
      throw elf.fault(
          Field.OS_ABI, "the code object is not for HSA; compile it for amdgcn-amd-amdhsa");
    } else if (elf.get(Field.TYPE) != Elf.ET_DYN) {
      throw elf.fault(
          Field.TYPE, "the code object is no shared object; link it with ld.lld -shared");
    }
    require(
        elf.get(Field.HEADER_SIZE) == Elf.HEADER_BYTES,
        Field.HEADER_SIZE.at,
        "a header has the wrong size");
  }

  private void checkPlace(Section section, boolean first) {
    long at = section.at();
    require((section.type() == 0) == first, at, "the null section is not the first and only one");
    require(
        !first || (section.flags() | section.end() | section.size()) == 0,
        at,
        "the null section has content");
    require(
        (section.address() | section.size()) >>> 40 == 0, at, "a section is too large for a GPU");
    require(Long.bitCount(section.alignment()) <= 1, at, "an alignment is no power of 2");
    boolean unread = section.type() == Section.SHT_PROGBITS && !section.has(Section.SHF_ALLOC);
    require(
        unread || !section.has(Section.SHF_COMPRESSED), at, "a section that is read is compressed");
    elf.file.slice(section.offset(), section.end() - section.offset(), "an ELF section");
  }

  private void checkContent(Section section) {
    long at = section.at();
    int type = section.type();
    require(section.name() < names.size(), at, "a section's name is outside the string table");
    if (type == Section.SHT_STRTAB) {
      require(
          section.size() > 0 && elf.file.read(section.end() - 1, 1, "a name").get() == 0,
          at,
          "a string table has no end");
    } else if (type == Section.SHT_SYMTAB
        || type == Section.SHT_DYNSYM
        || type == Section.SHT_RELA) {
      int entry = SymbolTable.ENTRY_BYTES;
      require(
          section.entrySize() == entry && section.size() % entry == 0 && section.offset() % 8 == 0,
          at,
          "a table's entries are misplaced or have the wrong size");
      require(
          type == Section.SHT_RELA || section.is(elf.find(type)),
          at,
          "a symbol table is there twice");
    }
  }
}
