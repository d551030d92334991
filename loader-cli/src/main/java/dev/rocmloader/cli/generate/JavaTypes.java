package dev.rocmloader.cli.generate;

import dev.rocmloader.target.internal.types.Signature;
import dev.rocmloader.target.internal.types.SourceType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The Java types that stand for the C++ types of one file. A struct becomes a record only if the
 * library would lay that out with the very offsets and size that the compiler gives.
 */
final class JavaTypes {
  static final JavaType BUFFER = new JavaType("GpuBuffer", List.of(), 8, 8);
  private static final Map<Long, String> INTEGERS =
      Map.of(1L, "byte", 2L, "short", 4L, "int", 8L, "long");
  private static final int MAX_STRUCT_SIZE = 256 << 10;

  /** Of a JVM's method, less {@code this}. */
  static final int MAX_SLOTS = 254;

  private static final Set<String> NO_COMPONENTS =
      Set.of(
          "clone", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait");

  /** A primitive, a buffer or a record; or with {@code lengths}, an array of those. */
  record JavaType(String name, List<Long> lengths, long size, long alignment) {
    int slots() {
      return lengths.isEmpty() && (name.equals("long") || name.equals("double")) ? 2 : 1;
    }
  }

  /** {@code aligned} is 0 where the natural alignment is right, here and in {@link Struct}. */
  record Component(String name, JavaType type, long aligned) {}

  record Struct(String name, String inSource, List<Component> components, long aligned) {}

  private record Member(String name, JavaType type, long offset, long alignment) {}

  private final Map<SourceType, Optional<JavaType>> known = new HashMap<>();
  private final Map<String, Struct> records = new TreeMap<>();
  private final Queue<SourceType> pointedAt = new ArrayDeque<>();

  /** Each becomes a class file, on file systems that may ignore case. */
  private final Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  JavaTypes(Collection<String> reservedNames) {
    taken.addAll(reservedNames);
  }

  Collection<Struct> records() {
    return records.values();
  }

  /** Adds records for what the pointers so far point at, to fill buffers with. */
  void followPointers() {
    while (!pointedAt.isEmpty()) {
      of(pointedAt.remove(), "Element");
    }
  }

  /**
   * Returns null if Java has no form for the type.
   *
   * @param alias what to call a struct that has no name
   */
  @Nullable JavaType of(SourceType type, String alias) {
    if (!known.containsKey(type)) {
      known.put(type, Optional.ofNullable(translate(type, alias)));
    }
    return known.getOrDefault(type, Optional.empty()).orElse(null);
  }

  private @Nullable JavaType translate(SourceType type, String alias) {
    return switch (type.kind) {
      case BOOLEAN, INTEGER, FLOAT, BFLOAT -> number(type);
      case POINTER, POINTER_TO_CONST -> pointer(type);
      case ARRAY -> array(type, alias);
      case VECTOR -> vector(type);
      case STRUCT -> struct(type, alias);
      case UNKNOWN, VOID -> null;
    };
  }

  private @Nullable JavaType pointer(SourceType type) {
    pointedAt.add(type.element());
    return type.size == BUFFER.size ? BUFFER : null;
  }

  private static @Nullable JavaType number(SourceType type) {
    String name = INTEGERS.get(type.size);
    if (type.kind == SourceType.Kind.BOOLEAN && type.size == 1) {
      name = "boolean";
    } else if (type.kind == SourceType.Kind.FLOAT && type.size > Short.BYTES) {
      name = type.size == Float.BYTES ? "float" : "double";
    }
    return name == null ? null : new JavaType(name, List.of(), type.size, type.size);
  }

  private @Nullable JavaType array(SourceType type, String alias) {
    JavaType element = of(type.element(), alias);
    if (element == null || type.length() < 1) {
      return null;
    }
    List<Long> lengths = new ArrayList<>(List.of(type.length()));
    lengths.addAll(element.lengths);
    return new JavaType(element.name, lengths, type.size, element.alignment);
  }

  private @Nullable JavaType struct(SourceType type, String alias) {
    List<Member> members = new ArrayList<>();
    for (SourceType.Member member : type.members()) {
      JavaType inner = of(member.type(), member.name());
      if (inner == null) {
        return null;
      }
      members.add(new Member(member.name(), inner, member.offset(), member.alignment()));
    }
    String inSource = type.name.isEmpty() ? alias : type.name;
    String name = Signature.unqualified(inSource);
    boolean twin = records.containsKey(JavaNames.type(name));
    return record(twin ? inSource : name, inSource, members, type.size, type.alignment());
  }

  /** A {@code uint4} and an {@code int4} are the same to Java, and share a record. */
  private @Nullable JavaType vector(SourceType type) {
    JavaType lane = of(type.element(), "");
    if (lane == null) {
      return null;
    }
    boolean halves = type.name.equals("__half2");
    String inSource = halves ? type.name : lane.name + type.length();
    long alignment = Long.bitCount(type.size) == 1 ? type.size : lane.alignment;
    return record(
        halves ? "Half2" : inSource, inSource, lanes(lane, type.length()), type.size, alignment);
  }

  private static List<Member> lanes(JavaType lane, long count) {
    if (count > 4) {
      JavaType all = new JavaType(lane.name, List.of(count), count * lane.size, lane.alignment);
      return List.of(new Member("lanes", all, 0, 1));
    }
    List<Member> members = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      members.add(new Member("xyzw".substring(i, i + 1), lane, i * lane.size, 1));
    }
    return members;
  }

  private @Nullable JavaType record(
      String name, String inSource, List<Member> members, long size, long declared) {
    int slots = members.stream().mapToInt(member -> member.type.slots()).sum();
    if (members.isEmpty() || slots > MAX_SLOTS || size > MAX_STRUCT_SIZE) {
      return null;
    }
    List<Component> components = new ArrayList<>();
    Set<String> names = new HashSet<>(NO_COMPONENTS);
    long end = 0;
    long strictest = 1;
    for (Member member : members) {
      long natural = member.type.alignment;
      long alignment = alignmentFor(end, member.offset, Math.max(natural, member.alignment));
      if (alignment == 0) {
        return null;
      }
      String component = JavaNames.claim(JavaNames.member(member.name), names);
      components.add(new Component(component, member.type, alignment > natural ? alignment : 0));
      end = member.offset + member.type.size;
      strictest = Math.max(strictest, alignment);
    }
    long alignment = alignmentFor(end, size, Math.max(strictest, declared));
    if (alignment == 0) {
      return null;
    }
    long aligned = alignment > strictest ? alignment : 0;
    String javaName = JavaNames.type(name);
    if (!new Struct(javaName, inSource, components, aligned).equals(records.get(javaName))) {
      javaName = JavaNames.claim(javaName, taken);
      records.put(javaName, new Struct(javaName, inSource, components, aligned));
    }
    return new JavaType(javaName, List.of(), size, alignment);
  }

  /** The least alignment that pads from one offset to the other, or 0. NVRTC states none. */
  private static long alignmentFor(long from, long to, long least) {
    for (long alignment = least; alignment <= MAX_STRUCT_SIZE; alignment *= 2) {
      if (((from + alignment - 1) & -alignment) == to) {
        return alignment;
      }
    }
    return 0;
  }
}
