package dev.rocmloader.target.internal.linking;

import dev.rocmloader.target.internal.elf.Elf;
import dev.rocmloader.target.internal.elf.Section;
import dev.rocmloader.target.internal.elf.SymbolTable;
import dev.rocmloader.target.internal.types.SourceType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The symbols that a relocatable ELF file shares with others. */
public record ObjectFile(List<LinkSymbol> symbols) {
  private static final int RELOCATION_BYTES = 24;
  private static final int RELOCATED_SYMBOL = 12;

  public static ObjectFile read(String name, byte[] bytes) {
    Elf elf = Elf.of(name, bytes);
    Section section = elf.find(Section.SHT_SYMTAB);
    List<LinkSymbol> symbols = new ArrayList<>();
    if (section != null) {
      SymbolTable table = new SymbolTable(elf, section);
      for (SymbolTable.Entry each : table.entries) {
        int home = each.section();
        if (each.binding() != SymbolTable.STB_LOCAL) {
          // Hand-written assembly often gives its functions no type.
          boolean code =
              home < elf.sections().size() && elf.section(home).has(Section.SHF_EXECINSTR);
          boolean common = home >= SymbolTable.SHN_LORESERVE && home != SymbolTable.SHN_ABS;
          boolean weak = each.binding() != SymbolTable.STB_GLOBAL || common;
          LinkSymbol symbol =
              LinkSymbol.of(table.name(each), home != SymbolTable.SHN_UNDEF, weak, code);
          // Of a variable it has the size, and of a function nothing.
          SourceType opaque =
              new SourceType(SourceType.Kind.UNKNOWN, each.size() + " bytes of", each.size());
          boolean sized =
              each.type() == SymbolTable.STT_OBJECT
                  && symbol.isDefined()
                  && !code
                  && each.size() > 0;
          symbols.add(sized ? symbol.with(List.of(opaque)) : symbol);
        }
      }
    }
    return new ObjectFile(symbols);
  }

  /** Whether any of an object's code or data holds the address of a symbol. */
  public static boolean refersTo(String name, byte[] bytes, String symbol) {
    Elf elf = Elf.of(name, bytes);
    for (Section section : elf.sections()) {
      if (section.type() == Section.SHT_RELA
          && elf.section(section.info()).has(Section.SHF_ALLOC)) {
        SymbolTable table = new SymbolTable(elf, elf.section(section.link()));
        ByteBuffer relocations = elf.contents(section).read("relocations");
        for (int at = 0; at + RELOCATION_BYTES <= relocations.limit(); at += RELOCATION_BYTES) {
          int index = relocations.getInt(at + RELOCATED_SYMBOL);
          if (index > 0
              && index < table.entries.size()
              && table.name(table.entries.get(index)).equals(symbol)) {
            return true;
          }
        }
      }
    }
    return false;
  }
}
