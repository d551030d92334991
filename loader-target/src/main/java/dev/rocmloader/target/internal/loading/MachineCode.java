package dev.rocmloader.target.internal.loading;

import dev.rocmloader.target.internal.bytes.ByteRange;
import dev.rocmloader.target.internal.bytes.Limits;
import dev.rocmloader.target.internal.elf.Elf;
import dev.rocmloader.target.internal.elf.Section;
import dev.rocmloader.target.internal.elf.SymbolTable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A function of an AMDGPU ELF file. What no symbol covers is named after its section. */
public record MachineCode(String name, long address, ByteRange code) {
  private record Symbol(String name, long offset, long size) {}

  /** Zeros, s_nop and s_code_end. */
  private static final Set<Integer> PADDING = Set.of(0, 0xbf800000, 0xbf9f0000);

  public byte[] bytes() {
    return code.toArray();
  }

  /** In the order of the file, whose name is for errors. */
  public static List<MachineCode> of(String file, byte[] image) {
    Elf elf = Elf.of(file, image);
    List<Section> sections = elf.sections();
    if (sections.isEmpty()) {
      throw elf.fault(
          Elf.Field.SECTION_TABLE,
          "the code object has no section table, so its code cannot be found");
    }
    Map<Integer, List<Symbol>> symbols = symbols(elf, sections);
    List<MachineCode> functions = new ArrayList<>();
    long covered = 0;
    for (int index = 0; index < sections.size(); index++) {
      Section section = sections.get(index);
      if (section.isInFile() && section.has(Section.SHF_EXECINSTR)) {
        ByteRange code = elf.contents(section);
        covered += code.size();
        if (covered > elf.file.size()) {
          throw code.fault(0, "the sections that hold code overlap");
        }
        List<Symbol> own = symbols.getOrDefault(index, new ArrayList<>());
        divide(elf.name(section), section.address(), code, own, functions);
      }
    }
    return functions;
  }

  private static void divide(
      String section,
      long address,
      ByteRange code,
      List<Symbol> symbols,
      List<MachineCode> functions) {
    symbols.sort(Comparator.comparingLong(Symbol::offset));
    symbols.add(new Symbol("", code.size(), 0));
    long done = 0;
    for (int i = 0; i < symbols.size(); i++) {
      Symbol symbol = symbols.get(i);
      if (symbol.offset > done) {
        ByteRange gap = code.slice(done, symbol.offset - done, "a function");
        if (!isPadding(gap)) {
          functions.add(
              new MachineCode(section + "+0x" + Long.toHexString(done), address + done, gap));
        }
      }
      if (i + 1 < symbols.size()) {
        // Assembly that is written by hand often gives no size.
        long size = symbol.size != 0 ? symbol.size : symbols.get(i + 1).offset - symbol.offset;
        ByteRange body = code.slice(symbol.offset, size, "a function");
        functions.add(new MachineCode(symbol.name, address + symbol.offset, body));
        done = Math.max(done, symbol.offset + size);
      }
    }
  }

  private static boolean isPadding(ByteRange gap) {
    ByteBuffer words = gap.read("the code between functions");
    while (words.remaining() >= Integer.BYTES) {
      if (!PADDING.contains(words.getInt())) {
        return false;
      }
    }
    return true;
  }

  /** The functions of each section, by its index. */
  private static Map<Integer, List<Symbol>> symbols(Elf elf, List<Section> sections) {
    Section full = elf.find(Section.SHT_SYMTAB);
    Section section = full != null ? full : elf.find(Section.SHT_DYNSYM);
    Map<Integer, List<Symbol>> symbols = new HashMap<>();
    if (section == null) {
      return symbols;
    }
    SymbolTable table = new SymbolTable(elf, section);
    long covered = 0;
    for (SymbolTable.Entry each : table.entries) {
      int index = each.section();
      if (each.type() == SymbolTable.STT_FUNC && index != 0 && index < sections.size()) {
        covered += Math.max(each.size(), 0);
        if (covered < 0 || covered > Limits.OVERLAP * elf.file.size()) {
          throw elf.file.fault(each.at(), "the functions overlap");
        }
        Symbol symbol =
            new Symbol(table.name(each), each.value() - sections.get(index).address(), each.size());
        symbols.computeIfAbsent(index, unused -> new ArrayList<>()).add(symbol);
      }
    }
    return symbols;
  }
}
