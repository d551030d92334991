package dev.rocmloader.target.internal.linking;

import dev.rocmloader.target.internal.elf.Elf;
import dev.rocmloader.target.internal.elf.Section;
import dev.rocmloader.target.internal.elf.SymbolTable;
import dev.rocmloader.target.internal.types.SourceType;
import java.util.ArrayList;
import java.util.List;

/** The symbols that a relocatable ELF file shares with others. */
public record ObjectFile(List<LinkSymbol> symbols) {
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
}
