package dev.rocmloader.target.internal.elf;

import dev.rocmloader.target.internal.bytes.Limits;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The symbols of a section. */
public final class SymbolTable {
  public static final int STT_NOTYPE = 0;
  public static final int STT_OBJECT = 1;
  public static final int STT_FUNC = 2;
  public static final int STT_FILE = 4;
  public static final int STB_LOCAL = 0;
  public static final int STB_GLOBAL = 1;
  public static final int SHN_UNDEF = 0;
  public static final int SHN_LORESERVE = 0xff00;
  public static final int SHN_ABS = 0xfff1;

  /** Of a symbol and of a relocation alike. */
  public static final int ENTRY_BYTES = 24;

  /** A symbol, whose own place in the file is {@code at}. */
  public record Entry(
      long at, long name, int type, int binding, int section, long value, long size) {}

  public final List<Entry> entries = new ArrayList<>();
  private final Elf elf;
  private final Section table;
  private @Nullable ByteBuffer names;
  private long namesLeft;

  public SymbolTable(Elf elf, Section table) {
    this.elf = elf;
    this.table = table;
    namesLeft = Math.min(Limits.tableBytes(), Limits.OVERLAP * elf.file.size());
    ByteBuffer in = elf.contents(table).read("the symbol table");
    while (in.remaining() >= ENTRY_BYTES) {
      long at = table.offset() + in.position();
      long name = Integer.toUnsignedLong(in.getInt());
      int info = in.getChar() & 0xff; // The other byte is the visibility.
      entries.add(
          new Entry(at, name, info & 0xf, info >> 4, in.getChar(), in.getLong(), in.getLong()));
    }
  }

  /** Ask once for each symbol: the names' lengths are added up, and limited by the file's. */
  public String name(Entry symbol) {
    if (names == null) {
      names = elf.contents(elf.section(table.link())).read("the symbol names");
    }
    if (symbol.name >= names.limit()) {
      throw elf.file.fault(symbol.at, "a symbol's name is outside the string table");
    }
    int end = (int) symbol.name;
    while (end < names.limit() && names.get(end) != 0) {
      end++;
    }
    byte[] name = new byte[end - (int) symbol.name];
    names.get((int) symbol.name, name);
    spend(symbol, name.length);
    return new String(name, StandardCharsets.UTF_8);
  }

  /** Counts the heap that a symbol takes. */
  void spend(Entry symbol, long bytes) {
    namesLeft -= bytes;
    if (namesLeft < 0) {
      throw elf.file.fault(symbol.at, "the symbols overlap, or need over an eighth of the heap");
    }
  }
}
