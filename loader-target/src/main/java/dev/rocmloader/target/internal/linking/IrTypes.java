package dev.rocmloader.target.internal.linking;

import dev.rocmloader.target.internal.types.SourceType;
import dev.rocmloader.target.internal.types.SourceType.Kind;
import dev.rocmloader.target.internal.types.SourceType.Member;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A module's table of types, and the attributes that say more of a function's parameters. */
final class IrTypes {
  static final long TYPES = 17;
  static final long ATTRIBUTE_LISTS = 9;
  static final long ATTRIBUTE_GROUPS = 10;

  private static final int READ_ONLY = 21;
  private static final int BY_REFERENCE = 69;
  private static final int DEEPEST = 100;

  /** A type with its natural alignment; or a function's, with its result and parameters. */
  private record Entry(SourceType type, long alignment, int depth, List<SourceType> function) {}

  private static final Entry UNKNOWN = new Entry(SourceType.UNKNOWN, 1, 0, List.of());

  private final List<Entry> entries = new ArrayList<>();
  private final List<long[]> lists = new ArrayList<>();
  private final Map<Long, long[]> groups = new HashMap<>();
  private String nextName = "";

  void record(long block, long code, long[] fields) {
    if (block == ATTRIBUTE_LISTS) {
      lists.add(fields);
    } else if (block == ATTRIBUTE_GROUPS && fields.length > 1) {
      groups.put(fields[0], fields);
    } else if (block == TYPES && code == 19) { // The name of the next struct.
      nextName =
          Arrays.stream(fields)
              .mapToObj(c -> String.valueOf((char) c))
              .collect(Collectors.joining());
    } else if (block == TYPES && code != 1) { // That one is the count.
      Entry entry =
          read((int) code, fields.length < 2 ? Arrays.copyOf(fields, 2) : fields, fields.length);
      entries.add(entry.depth > DEEPEST ? UNKNOWN : entry);
      nextName = "";
    }
  }

  SourceType variable(long type) {
    return get(type).type;
  }

  /** The result, and then the parameters. */
  List<SourceType> function(long type) {
    return get(type).function;
  }

  /** A kernel takes a struct as a pointer that an attribute gives the type of. */
  List<SourceType> kernelParameters(long type, long attributes) {
    List<SourceType> all = new ArrayList<>(function(type));
    for (long id :
        attributes > 0 && attributes <= lists.size()
            ? lists.get((int) attributes - 1)
            : new long[0]) {
      long[] group = groups.getOrDefault(id, new long[2]);
      // After the group's number and its parameter: plain attributes, then those with a type.
      for (int at = 2; at + 1 < group.length && group[1] > 0 && group[1] < all.size(); ) {
        if (group[at] == 0 && group[at + 1] == READ_ONLY && all.get((int) group[1]).isPointer()) {
          all.set((int) group[1], SourceType.pointer(SourceType.VOID, true));
        } else if (group[at] == 6 && group[at + 1] == BY_REFERENCE && at + 2 < group.length) {
          all.set((int) group[1], variable(group[at + 2]));
        }
        at +=
            group[at] == 0 || group[at] == 5
                ? 2
                : group[at] == 1 || group[at] == 6 ? 3 : group.length;
      }
    }
    return all.isEmpty() ? all : all.subList(1, all.size());
  }

  private Entry read(int code, long[] fields, int count) {
    return switch (code) {
      case 2 -> new Entry(SourceType.VOID, 1, 0, List.of());
      case 3 -> number(Kind.FLOAT, "float", 4);
      case 4 -> number(Kind.FLOAT, "double", 8);
      case 10 -> number(Kind.FLOAT, "half", 2);
      case 23 -> number(Kind.BFLOAT, "bfloat", 2);
      case 7 -> integer(fields[0]);
      case 8 -> pointer(fields[1]);
      case 25 -> pointer(fields[0]);
      case 11, 12 -> array(get(fields[1]), fields[0], code == 12);
      case 18, 20 ->
          struct(
              fields[0] != 0,
              Arrays.stream(fields, 1, Math.max(1, count)).mapToObj(this::get).toList());
      case 21 ->
          new Entry(
              SourceType.UNKNOWN,
              1,
              0,
              Arrays.stream(fields, 1, fields.length).mapToObj(this::variable).toList());
      default -> UNKNOWN;
    };
  }

  private Entry get(long index) {
    return index >= 0 && index < entries.size() ? entries.get((int) index) : UNKNOWN;
  }

  private static Entry number(Kind kind, String name, long size) {
    return new Entry(new SourceType(kind, name, size), size, 0, List.of());
  }

  private static Entry integer(long bits) {
    long size = bits < 1 || bits > 128 ? 0 : Long.highestOneBit(2 * ((bits + 7) / 8) - 1);
    return size == 0
        ? UNKNOWN
        : number(
            bits == 1 ? Kind.BOOLEAN : size > 8 ? Kind.UNKNOWN : Kind.INTEGER, "i" + bits, size);
  }

  /** Those into LDS and the stack have 32 bits. */
  private static Entry pointer(long space) {
    boolean narrow = space == 2 || space == 3 || space == 5 || space == 6;
    return number(Kind.POINTER, narrow ? "ptr addrspace(" + space + ")" : "ptr", narrow ? 4 : 8);
  }

  private static Entry array(Entry element, long count, boolean vector) {
    long size = element.type.size;
    if (size == 0 || count < 0 || count > (1L << 40) / size) {
      return UNKNOWN;
    }
    SourceType array = SourceType.array(element.type, count);
    long padded = Long.highestOneBit(2 * array.size - 1);
    return vector && count > 0
        ? new Entry(
            SourceType.struct(
                "<" + count + " x " + element.type + ">",
                padded,
                List.of(new Member("", array, 0, 1))),
            padded,
            element.depth + 2,
            List.of())
        : new Entry(array, element.alignment, element.depth + 1, List.of());
  }

  /** Clang gives padding and bit fields as bytes, and a union as one of its members. */
  private Entry struct(boolean packed, List<Entry> parts) {
    List<Member> members = new ArrayList<>();
    long end = 0;
    long alignment = 1;
    for (Entry part : parts) {
      long own = packed ? 1 : part.alignment;
      long offset = (end + own - 1) & -own;
      SourceType type = part.type;
      if (part.equals(UNKNOWN) || (type.size == 0 && type.kind != Kind.STRUCT)) {
        return UNKNOWN; // Its size is not known, or ends in an array of any length.
      }
      boolean bytes =
          (type.hasElements() ? type.element() : type).size == 1 && type.kind != Kind.STRUCT;
      members.add(
          new Member(
              "", bytes ? new SourceType(Kind.UNKNOWN, type.name, type.size) : type, offset, 1));
      end = offset + type.size;
      alignment = Math.max(alignment, own);
    }
    long size = (end + alignment - 1) & -alignment;
    String name = nextName.replaceFirst("^(struct|class)\\.", "");
    SourceType type =
        name.startsWith("union.") || size > 1L << 40
            ? new SourceType(Kind.UNKNOWN, name, size)
            : SourceType.struct(name, size, members);
    return new Entry(
        type, alignment, 1 + parts.stream().mapToInt(Entry::depth).max().orElse(0), List.of());
  }
}
