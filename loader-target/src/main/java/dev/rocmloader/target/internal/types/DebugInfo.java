package dev.rocmloader.target.internal.types;

import dev.rocmloader.target.internal.bytes.Limits;
import dev.rocmloader.target.internal.elf.Elf;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Reads the DWARF of clang and NVRTC, versions 2 to 5, in its 32-bit format. */
final class DebugInfo {
  private static final int STRING_OFFSETS_BASE = 0x72;
  private static final int IMPLICIT_CONSTANT = 0x21;
  private static final int PLUS_CONSTANT = 0x23;

  /** Inlined calls and variables are most of optimised code's entries, and declare nothing. */
  private static final int INLINED_CALL = 0x1d;

  private static final int VARIABLE = 0x34;

  /** About what an attribute takes of the heap. */
  private static final int BYTES_OF_A_VALUE = 32;

  private record Field(int attribute, int form, long constant) {}

  private record Abbreviation(int tag, boolean hasChildren, List<Field> fields) {}

  /** Values that can be looked up only once more has been read. */
  private record Link(long offset) {}

  private record StringIndex(long index) {}

  private final Elf elf;
  private final Map<String, ByteBuffer> sections = new HashMap<>();
  private final ByteBuffer in;
  private final Map<Long, DebugEntry> entries = new LinkedHashMap<>();
  private final Map<Integer, Map<Long, Abbreviation>> tables = new HashMap<>();
  private final Map<Long, String> strings = new HashMap<>();
  private long valuesLeft;
  private long skipsLeft;
  private int unit;
  private int version;

  private DebugInfo(Elf elf) {
    this.elf = elf;
    in = section(".debug_info");
    valuesLeft = Limits.tableBytes() / BYTES_OF_A_VALUE;
    skipsLeft = 4L * in.remaining();
  }

  /** Returns the entries that a declaration can need, each before its children. */
  static List<DebugEntry> read(Elf elf) {
    DebugInfo info = new DebugInfo(elf);
    while (info.in.hasRemaining()) {
      info.readUnit();
    }
    for (DebugEntry entry : info.entries.values()) {
      entry.attributes.replaceAll(
          (attribute, value) -> value instanceof Link link ? info.entries.get(link.offset) : value);
    }
    return List.copyOf(info.entries.values());
  }

  private void readUnit() {
    unit = in.position();
    int end = in.getInt() + in.position();
    Objects.checkFromToIndex(in.position(), end, in.limit());
    version = in.getShort();
    skip(version >= 5 ? 2 : 0); // The unit's kind and the size of an address.
    Map<Long, Abbreviation> abbreviations =
        tables.computeIfAbsent(in.getInt(), this::abbreviations);
    skip(version >= 5 ? 0 : 1);

    List<DebugEntry> all = new ArrayList<>();
    DebugEntry parent = null;
    while (in.position() < end) {
      long offset = in.position();
      Abbreviation shape = abbreviations.get(leb128(in, false));
      if (shape == null) {
        parent = parent == null ? null : parent.parent;
        continue;
      } else if (shape.tag == INLINED_CALL || shape.tag == VARIABLE) {
        skipTree(shape, abbreviations);
        continue;
      }
      spend(1 + shape.fields.size());
      DebugEntry entry = new DebugEntry(shape.tag, parent);
      shape.fields.forEach(field -> entry.attributes.put(field.attribute, value(field)));
      entries.put(offset, entry);
      all.add(entry);
      if (parent != null) {
        parent.children.add(entry);
      }
      parent = shape.hasChildren ? entry : parent;
    }

    ByteBuffer offsets = section(".debug_str_offsets");
    long base = all.isEmpty() ? 0 : all.get(0).number(STRING_OFFSETS_BASE, 0);
    for (DebugEntry entry : all) {
      entry.attributes.replaceAll(
          (attribute, value) ->
              value instanceof StringIndex string
                  ? string(".debug_str", offsets.getInt((int) (base + 4 * string.index)))
                  : value);
    }
  }

  private void skipTree(Abbreviation root, Map<Long, Abbreviation> abbreviations) {
    int depth = skipFields(root);
    while (depth > 0) {
      Abbreviation shape = abbreviations.get(leb128(in, false));
      depth += shape == null ? -1 : skipFields(shape);
    }
  }

  /** Returns 1 if children follow, and otherwise 0. */
  private int skipFields(Abbreviation shape) {
    // Some fields take no bytes, so a short file could otherwise keep this busy for hours.
    skipsLeft -= shape.fields.size();
    if (skipsLeft < 0) {
      throw new IllegalStateException("The debug information has too many empty attributes.");
    }
    shape.fields.forEach(this::value);
    return shape.hasChildren ? 1 : 0;
  }

  private Map<Long, Abbreviation> abbreviations(int offset) {
    ByteBuffer table = section(".debug_abbrev").position(offset);
    Map<Long, Abbreviation> all = new HashMap<>();
    for (long code = leb128(table, false); code != 0; code = leb128(table, false)) {
      Abbreviation shape =
          new Abbreviation((int) leb128(table, false), table.get() != 0, new ArrayList<>());
      while (true) {
        int attribute = (int) leb128(table, false);
        int form = (int) leb128(table, false);
        if (attribute == 0) {
          break;
        }
        long constant = form == IMPLICIT_CONSTANT ? leb128(table, true) : 0;
        spend(1);
        shape.fields.add(new Field(attribute, form, constant));
      }
      all.put(code, shape);
    }
    return all;
  }

  private Object value(Field field) {
    return switch (field.form) {
      case 0x0b, 0x0c, 0x29 -> fixed(1); // data1, flag, addrx1
      case 0x05, 0x2a -> fixed(2); // data2, addrx2
      case 0x2b -> fixed(3); // addrx3
      case 0x06, 0x17, 0x2c -> fixed(4); // data4, sec_offset, addrx4
      case 0x01, 0x07, 0x20 -> fixed(8); // addr, data8, ref_sig8
      case 0x0f, 0x1b, 0x22, 0x23 -> leb128(in, false); // udata, addrx, loclistx, rnglistx
      case 0x0d -> leb128(in, true); // sdata
      case 0x19 -> 1L; // flag_present
      case IMPLICIT_CONSTANT -> field.constant;
      case 0x08 -> string(in);
      case 0x0e -> string(".debug_str", in.getInt());
      case 0x1f -> string(".debug_line_str", in.getInt());
      case 0x1a -> new StringIndex(leb128(in, false));
      case 0x25, 0x26, 0x27, 0x28 -> new StringIndex(fixed(field.form - 0x24)); // strx1 to 4
      case 0x11, 0x12, 0x13, 0x14 -> new Link(unit + fixed(1 << (field.form - 0x11))); // ref1 to 8
      case 0x15 -> new Link(unit + leb128(in, false)); // ref_udata
      case 0x10 -> new Link(fixed(version == 2 ? 8 : 4)); // ref_addr
      case 0x0a -> block(fixed(1));
      case 0x03 -> block(fixed(2));
      case 0x04 -> block(fixed(4));
      case 0x09, 0x18 -> block(leb128(in, false)); // block, exprloc
      case 0x1e -> block(16); // data16
      default ->
          throw new IllegalStateException(
              "The compiler's debug information has the unknown form " + field.form + ".");
    };
  }

  /** DWARF 2 gives a member's offset as an expression that adds it. */
  private Object block(long length) {
    ByteBuffer block = in.slice(in.position(), (int) length);
    skip((int) length);
    return length > 1 && block.get() == PLUS_CONSTANT ? leb128(block, false) : block;
  }

  private void skip(int bytes) {
    in.position(in.position() + bytes);
  }

  private void spend(long values) {
    valuesLeft -= values;
    if (valuesLeft < 0) {
      throw new IllegalStateException("The debug information needs too much of the heap (-Xmx).");
    }
  }

  private String string(String section, int offset) {
    return strings.computeIfAbsent(
        (long) section.length() << Integer.SIZE | offset,
        unused -> {
          String text = string(section(section).position(offset));
          spend(text.length() / BYTES_OF_A_VALUE);
          return text;
        });
  }

  private ByteBuffer section(String name) {
    return sections.computeIfAbsent(name, elf::read);
  }

  /** Reads up to and past a NUL. */
  private static String string(ByteBuffer bytes) {
    int start = bytes.position();
    while (bytes.get() != 0) {}
    return StandardCharsets.UTF_8
        .decode(bytes.slice(start, bytes.position() - 1 - start))
        .toString();
  }

  private long fixed(int bytes) {
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value |= Byte.toUnsignedLong(in.get()) << (8 * i);
    }
    return value;
  }

  private static long leb128(ByteBuffer bytes, boolean signed) {
    long value = 0;
    int shift = 0;
    byte next;
    do {
      next = bytes.get();
      value |= (next & 0x7fL) << shift;
      shift += 7;
    } while (next < 0);
    return signed && shift < 64 && (next & 0x40) != 0 ? value | (-1L << shift) : value;
  }
}
