package dev.rocmloader.target.internal.loading;

import dev.rocmloader.target.BinaryFormatException;
import dev.rocmloader.target.internal.elf.Section;
import dev.rocmloader.target.internal.elf.SymbolTable;
import dev.rocmloader.target.internal.elf.SymbolTable.Entry;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks one symbol table of a code object, and the relocations that use it. */
final class SymbolRules {
  // Types of relocation, as sets of bits. The loader applies no others.
  private static final int ABSOLUTE_32 = 1 << 1 | 1 << 2 | 1 << 6;
  private static final int ABSOLUTE_64 = 1 << 3;
  private static final int RELATIVE_64 = 1 << 13;

  /** The variables and kernel descriptors that are not local: all that the runtime looks up. */
  final Map<String, Entry> exported = new HashMap<>();

  private final SectionRules rules;
  private final SegmentRules segments;
  private final SymbolTable table;

  /** The address that each checked relocation puts at its own. */
  private final Map<Long, Long> pointers = new HashMap<>();

  SymbolRules(SectionRules rules, SegmentRules segments, Section section) {
    this.rules = rules;
    this.segments = segments;
    long names = rules.strings(section.link(), section.at()).size();
    table = new SymbolTable(rules.elf, section);
    byte[] first = rules.elf.contents(section).head(2 * Long.BYTES);
    rules.require(
        Arrays.equals(first, new byte[2 * Long.BYTES]),
        section.offset(),
        "a symbol table does not start with the null symbol");
    for (Entry symbol : table.entries) {
      rules.require(
          symbol.name() < names, symbol.at(), "a symbol's name is outside the string table");
      check(symbol);
    }
  }

  void checkRelocations(Section relocations) {
    ByteBuffer in = rules.elf.contents(relocations).read("the relocations");
    while (in.hasRemaining()) {
      long at = relocations.offset() + in.position();
      long address = in.getLong();
      int type = in.getInt();
      int index = in.getInt();
      rules.require(
          index >= 0 && index < table.entries.size(), at, "a relocation's symbol does not exist");
      Entry symbol = table.entries.get(index);
      if (index != 0 && symbol.section() == SymbolTable.SHN_UNDEF) {
        throw undefined(symbol);
      }
      int kind = type >= 0 && type < Integer.SIZE ? 1 << type : 0;
      rules.require(
          (kind & (ABSOLUTE_32 | ABSOLUTE_64 | RELATIVE_64)) != 0,
          at,
          "a relocation is of a type that the loader cannot apply");
      rules.require(
          segments.holds(address, (kind & ABSOLUTE_32) != 0 ? 4 : 8)
              && (symbol.type() == SymbolTable.STT_NOTYPE || segments.holds(symbol.value(), 0)),
          at,
          "a relocation points outside the segments");
      pointers.putIfAbsent(address, symbol.value() + in.getLong());
    }
  }

  /** The symbol whose address a variable starts with. */
  @Nullable String pointee(String variable) {
    Entry pointer = exported.get(variable);
    Long address = pointer == null ? null : pointers.get(pointer.value());
    return table.entries.stream()
        .filter(each -> address != null && each.value() == address && each.size() > 0)
        .findFirst()
        .map(table::name)
        .orElse(null);
  }

  private void check(Entry symbol) {
    long at = symbol.at();
    int type = symbol.type();
    int index = symbol.section();
    boolean known = index < rules.elf.sections().size() || index == SymbolTable.SHN_ABS;
    rules.require(
        type <= SymbolTable.STT_FILE && known, at, "a symbol has an unknown type or section");
    boolean data = type == SymbolTable.STT_OBJECT;
    boolean code = type == SymbolTable.STT_FUNC && index != SymbolTable.SHN_UNDEF;
    if (symbol.binding() == SymbolTable.STB_LOCAL || !(data || code)) {
      return;
    } else if (index == SymbolTable.SHN_UNDEF) {
      throw undefined(symbol);
    }
    rules.require(
        rules.get(index, at).holds(symbol.value(), symbol.size())
            && segments.holds(symbol.value(), symbol.size()),
        at,
        "a symbol lies outside its section");
    rules.require(
        code || exported.put(table.name(symbol), symbol) == null, at, "a symbol is defined twice");
  }

  private BinaryFormatException undefined(Entry symbol) {
    return rules.elf.file.fault(
        symbol.at(),
        "the code object uses \"%s\" but does not define it; link it with the code that does"
            .formatted(table.name(symbol)));
  }
}
