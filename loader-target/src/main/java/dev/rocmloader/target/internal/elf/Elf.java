package dev.rocmloader.target.internal.elf;

import dev.rocmloader.target.BinaryFormatException;
import dev.rocmloader.target.internal.bytes.ByteRange;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A 64-bit little-endian ELF file. The constants' names are those of ELF's specification. */
public final class Elf {
  public static final int EM_CUDA = 190;
  public static final int EM_AMDGPU = 224;
  public static final int ET_REL = 1;
  public static final int ET_DYN = 3;
  public static final int HEADER_BYTES = 64;

  /** The header's fields. */
  public enum Field {
    CLASS_AND_ORDER(4, 2),
    IDENT_VERSION(6, 1),
    OS_ABI(7, 1),
    ABI_VERSION(8, 1),
    TYPE(16, 2),
    MACHINE(18, 2),
    VERSION(20, 4),
    SEGMENT_TABLE(32, 8),
    SECTION_TABLE(40, 8),
    FLAGS(48, 4),
    HEADER_SIZE(52, 2),
    SEGMENT_SIZE(54, 2),
    SEGMENT_COUNT(56, 2),
    SECTION_SIZE(58, 2),
    SECTION_COUNT(60, 2),
    NAMES_SECTION(62, 2);

    public final int at;
    private final int bytes;

    Field(int at, int bytes) {
      this.at = at;
      this.bytes = bytes;
    }
  }

  public final ByteRange file;
  private final ByteBuffer header;
  private @Nullable List<Section> sections;

  public Elf(ByteRange file) {
    this.file = file;
    header = file.read(0, HEADER_BYTES, "the ELF header");
    if (!isSupported(file)) {
      throw fault(Field.CLASS_AND_ORDER, "only 64-bit little-endian ELF files can hold GPU code");
    }
  }

  /** The name is for errors. */
  public static Elf of(String name, byte[] bytes) {
    return new Elf(ByteRange.of(name, bytes));
  }

  public static boolean isSupported(ByteRange file) {
    return file.read(Field.CLASS_AND_ORDER.at, 2, "the ELF header").getShort() == 0x0102;
  }

  public long get(Field field) {
    long value = 0;
    for (int i = 0; i < field.bytes; i++) {
      value |= Byte.toUnsignedLong(header.get(field.at + i)) << (Byte.SIZE * i);
    }
    return value;
  }

  public boolean isFor(int machine) {
    return get(Field.MACHINE) == machine;
  }

  public BinaryFormatException fault(Field field, String cause) {
    return file.fault(field.at, cause);
  }

  public List<Section> sections() {
    if (sections == null) {
      List<Section> all = new ArrayList<>();
      long start = get(Field.SECTION_TABLE);
      long count = start == 0 ? 0 : get(Field.SECTION_COUNT);
      if (start != 0 && count == 0) { // It is too large for the header.
        count = Section.read(start, table(start, 1, Field.SECTION_SIZE, Section.BYTES)).size();
      }
      ByteBuffer table = table(start, count, Field.SECTION_SIZE, Section.BYTES);
      while (table.hasRemaining()) {
        all.add(Section.read(start + table.position(), table));
      }
      sections = all;
    }
    return sections;
  }

  public List<Segment> segments() {
    List<Segment> all = new ArrayList<>();
    long start = get(Field.SEGMENT_TABLE);
    ByteBuffer table = table(start, get(Field.SEGMENT_COUNT), Field.SEGMENT_SIZE, Segment.BYTES);
    while (table.hasRemaining()) {
      all.add(Segment.read(start + table.position(), table));
    }
    return all;
  }

  private ByteBuffer table(long start, long count, Field entrySize, int bytes) {
    String what = bytes == Section.BYTES ? "the ELF section table" : "the ELF program headers";
    if (count != 0 && get(entrySize) != bytes) {
      throw fault(
          entrySize, "entries of " + what + " have " + get(entrySize) + " bytes, not " + bytes);
    }
    return file.table(count == 0 ? 0 : start, count, bytes, what).read(what);
  }

  public Section section(long index) {
    int count = sections().size();
    if (index < 0 || index >= count) {
      throw fault(Field.SECTION_TABLE, "ELF section " + index + " is used, but there are " + count);
    }
    return sections().get((int) index);
  }

  /** The last section of a type. */
  public @Nullable Section find(int type) {
    Section found = null;
    for (Section section : sections()) {
      found = section.type() == type ? section : found;
    }
    return found;
  }

  public @Nullable Section named(String name) {
    return sections().stream()
        .filter(each -> each.isInFile() && name(each).equals(name))
        .findFirst()
        .orElse(null);
  }

  /** The contents of the section with a name; empty if there is none. */
  public ByteBuffer read(String name) {
    Section section = named(name);
    return section == null ? ByteBuffer.allocate(0) : contents(section).read(name);
  }

  public String name(Section section) {
    long index = get(Field.NAMES_SECTION);
    ByteRange names = contents(section(index == 0xffff ? section(0).link() : index));
    return names.text(section.name(), 256, "a section's name");
  }

  public ByteRange contents(Section section) {
    return file.slice(section.offset(), section.size(), "an ELF section");
  }

  public ByteRange contents(Segment segment) {
    long size = segment.fileSize();
    return file.slice(size == 0 ? 0 : segment.offset(), size, "an ELF segment");
  }

  /** Runtimes are given an image's address and no size, and would read past a truncated one. */
  public void checkComplete() {
    segments().forEach(this::contents);
    for (Section section : sections()) {
      // NVIDIA has section types of its own that take no room in the file.
      boolean vendorType = isFor(EM_CUDA) && section.type() >>> 28 == 7;
      if (section.isInFile() && !vendorType) {
        contents(section);
      }
    }
  }
}
