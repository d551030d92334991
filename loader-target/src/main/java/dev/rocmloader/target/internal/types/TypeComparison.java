package dev.rocmloader.target.internal.types;

import dev.rocmloader.target.internal.types.SourceType.Kind;
import dev.rocmloader.target.internal.types.SourceType.Member;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says where the bytes of one type would be misread as another. */
public final class TypeComparison {
  /** No record is larger, and the start of a larger variable stands for the rest. */
  private static final long COMPARED_BYTES = 256 << 10;

  private static final SourceType BYTE = new SourceType(Kind.INTEGER, "char", 1);

  /** A number, a pointer or something unknown, inside a type. */
  private record Leaf(String path, SourceType type) {}

  /** A member's name, in a struct of some place and size. */
  private record Name(long start, long size, String name) {}

  private final NavigableMap<Long, Leaf> leaves = new TreeMap<>();
  private final Map<Name, Long> names = new HashMap<>();

  private TypeComparison(SourceType type) {
    add(type, 0, "");
  }

  /** Null if they agree. Names count only where both have the same ones in another order. */
  public static @Nullable String difference(SourceType given, SourceType declared) {
    TypeComparison ours = new TypeComparison(given);
    TypeComparison theirs = new TypeComparison(declared);
    for (Map.Entry<Long, Leaf> each : theirs.leaves.entrySet()) {
      long offset = each.getKey();
      Leaf wanted = each.getValue();
      Map.Entry<Long, Leaf> found = ours.leaves.floorEntry(offset);
      Leaf leaf =
          found == null || offset >= found.getKey() + found.getValue().type.size
              ? null
              : found.getValue();
      boolean unknown =
          wanted.type.kind == Kind.UNKNOWN || (leaf != null && leaf.type.kind == Kind.UNKNOWN);
      if (!unknown
          && (found == null
              || leaf == null
              || found.getKey() != offset
              || !agree(leaf.type, wanted.type))) {
        return "at byte %s, %s has %s and %s has %s"
            .formatted(offset, declared, describe(wanted), given, describe(leaf));
      }
    }
    for (Map.Entry<Name, Long> each : theirs.names.entrySet()) {
      Long offset = ours.names.get(each.getKey());
      if (offset != null
          && Math.min(offset, each.getValue()) >= 0
          && !offset.equals(each.getValue())) {
        return "%s is at byte %s of %s, and at byte %s of %s"
            .formatted(each.getKey().name, each.getValue(), declared, offset, given);
      }
    }
    return given.size == declared.size || given.size == 0 || declared.size == 0
        ? null
        : "%s has %s bytes, and %s has %s".formatted(declared, declared.size, given, given.size);
  }

  /** Null if a buffer of some elements suits a pointer. It allocates nothing for a repeat. */
  public static @Nullable String misfit(SourceType elements, SourceType pointer) {
    SourceType target = pointer.element();
    boolean bytes = target.size <= 1 && target.kind != Kind.STRUCT;
    if (bytes || pointer.fitted == elements || target.kind == Kind.UNKNOWN) {
      return null;
    }
    String misfit;
    if (elements.kind != Kind.STRUCT) {
      misfit = isMadeOf(target, elements) || isMadeOf(target, BYTE) ? null : "";
    } else if (target.size > 0 && elements.size % target.size == 0) {
      misfit = isMadeOf(target, BYTE) ? null : difference(elements, times(target, elements.size));
    } else {
      misfit = difference(times(elements, target.size), target);
    }
    pointer.fitted = misfit == null ? elements : null;
    return misfit;
  }

  /** Whether two lists of values would be passed to a function in the same way. */
  public static boolean agreeInOrder(List<SourceType> first, List<SourceType> second) {
    List<SourceType> one = flat(first);
    List<SourceType> other = flat(second);
    return Stream.concat(one.stream(), other.stream()).anyMatch(each -> each.kind == Kind.UNKNOWN)
        || (one.size() == other.size()
            && IntStream.range(0, one.size()).allMatch(i -> agree(one.get(i), other.get(i))));
  }

  private static List<SourceType> flat(List<SourceType> types) {
    return types.stream()
        .flatMap(type -> new TypeComparison(type).leaves.values().stream())
        .map(Leaf::type)
        .toList();
  }

  /** As many as fill a size, or else one. */
  private static SourceType times(SourceType type, long size) {
    return size > type.size && size % type.size == 0
        ? SourceType.array(type, size / type.size)
        : type;
  }

  private static boolean isMadeOf(SourceType type, SourceType number) {
    if (type.hasElements()) {
      return isMadeOf(type.element(), number);
    } else if (type.kind == Kind.STRUCT) {
      return type.members.stream().allMatch(member -> isMadeOf(member.type(), number));
    }
    return type.kind == Kind.UNKNOWN || agree(number, type);
  }

  /** An integer also stands for the bits of a pointer, a bool or a 16-bit float. */
  private static boolean agree(SourceType one, SourceType other) {
    return one.size == other.size
        && (one.kind == other.kind
            || (one.isPointer() && other.isPointer())
            || (one.kind == Kind.INTEGER && isHeldInAnInteger(other))
            || (other.kind == Kind.INTEGER && isHeldInAnInteger(one)));
  }

  private static boolean isHeldInAnInteger(SourceType type) {
    return type.isPointer() || type.size <= 2;
  }

  private void add(SourceType type, long offset, String path) {
    if (offset >= COMPARED_BYTES || type.size == 0) {
      return;
    } else if (type.hasElements()) {
      long step = Math.max(type.element().size, 1);
      for (long i = 0; i < type.length && offset + i * step < COMPARED_BYTES; i++) {
        boolean lettered = type.kind == Kind.VECTOR && type.length <= 4;
        String lane = lettered ? String.valueOf("xyzw".charAt((int) i)) : "";
        addMember(
            type,
            offset,
            lane,
            type.element(),
            i * step,
            lettered ? path + "." + lane : path + "[" + i + "]");
      }
    } else if (type.kind == Kind.STRUCT) {
      for (Member member : type.members) {
        String inner = member.name().isEmpty() ? path : path + "." + member.name();
        addMember(type, offset, member.name(), member.type(), member.offset(), inner);
      }
    } else {
      leaves.put(offset, new Leaf(path, type));
    }
  }

  private void addMember(
      SourceType outer, long start, String name, SourceType type, long offset, String path) {
    if (!name.isEmpty()) {
      // C's max_size is Java's maxSize. A name that is there twice says nothing, and gets -1.
      String plain = name.replace("_", "").toLowerCase(Locale.ROOT);
      names.merge(new Name(start, outer.size, plain), start + offset, (one, other) -> -1L);
    }
    add(type, start + offset, path);
  }

  private static String describe(@Nullable Leaf leaf) {
    return leaf == null
        ? "nothing"
        : (leaf.type + " " + leaf.path.replaceFirst("^\\.", "")).strip();
  }
}
