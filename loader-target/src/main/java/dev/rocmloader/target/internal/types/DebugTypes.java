package dev.rocmloader.target.internal.types;

import dev.rocmloader.target.internal.elf.Elf;
import dev.rocmloader.target.internal.types.Signature.Parameter;
import dev.rocmloader.target.internal.types.SourceType.Kind;
import dev.rocmloader.target.internal.types.SourceType.Member;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads kernels' signatures from DWARF, where macros, typedefs and templates are all resolved. */
final class DebugTypes {
  private static final int BOOLEAN_ENCODING = 2;
  private static final int COMPLEX_ENCODING = 3;
  private static final int FLOAT_ENCODING = 4;
  private static final int ATOMIC = 0x47;
  private static final int RVALUE_REFERENCE = 0x42;

  /** NVRTC describes a base class as a member whose name starts so. */
  private static final String NVRTC_BASE = "__b_";

  private final Map<DebugEntry, SourceType> known = new HashMap<>();

  /** What pointers point to is read last, since a chain of those can be of any length. */
  private final Queue<Runnable> pointedAt = new ArrayDeque<>();

  private DebugTypes() {}

  static Map<String, Signature> read(Elf elf, Set<String> kernels) {
    DebugTypes types = new DebugTypes();
    Map<String, Signature> found = new TreeMap<>();
    for (DebugEntry entry : DebugInfo.read(elf)) {
      if (entry.tag == DebugEntry.FUNCTION
          && (entry.has(DebugEntry.LOW_ADDRESS) || entry.has(DebugEntry.RANGES))) {
        String mangled = entry.text(DebugEntry.SYMBOL) + entry.text(DebugEntry.OLD_SYMBOL);
        String symbol = mangled.isEmpty() ? entry.name() : mangled;
        if (kernels.contains(symbol)) {
          found.put(symbol, new Signature(symbol, name(symbol, entry), types.parameters(entry)));
        }
      }
    }
    while (!types.pointedAt.isEmpty()) {
      types.pointedAt.remove().run();
    }
    return found;
  }

  /** NVRTC describes no namespaces, so those come from the symbol. */
  private static String name(String symbol, DebugEntry function) {
    String described = function.qualifiedName();
    String mangled = MangledName.name(symbol);
    if (mangled == null || !described.equals(function.name())) {
      return described;
    }
    return mangled.substring(0, mangled.length() - Signature.unqualified(mangled).length())
        + described;
  }

  private List<Parameter> parameters(DebugEntry function) {
    List<Parameter> all = new ArrayList<>();
    for (DebugEntry each : function.parameters()) {
      all.add(new Parameter(each.name(), DebugEntry.spell(each.type()), of(each.type(), "", 0)));
    }
    return all;
  }

  /** The alias names a struct that has no name of its own. */
  private SourceType of(@Nullable DebugEntry type, String alias, int depth) {
    if (type == null) {
      return SourceType.VOID;
    }
    SourceType result = known.get(type);
    if (result == null) {
      result = translate(type, alias, DebugEntry.deeper(depth));
      known.put(type, result);
    }
    return result;
  }

  private SourceType translate(DebugEntry type, String alias, int depth) {
    long size = type.number(DebugEntry.BYTE_SIZE, 0);
    SourceType shortFloat =
        type.tag == DebugEntry.TYPEDEF ? null : KnownTypes.shortFloat(type.name());
    if (shortFloat != null) {
      return shortFloat;
    }
    return switch (type.tag) {
      case DebugEntry.TYPEDEF -> of(type.type(), type.name(), depth);
      case DebugEntry.CONST, DebugEntry.VOLATILE, DebugEntry.RESTRICT, ATOMIC ->
          of(type.type(), alias, depth);
      case DebugEntry.ENUM -> new SourceType(Kind.INTEGER, DebugEntry.spell(type), size);
      case DebugEntry.NUMBER -> number(type.name(), type.number(DebugEntry.ENCODING, 0), size);
      case DebugEntry.POINTER, DebugEntry.REFERENCE, RVALUE_REFERENCE -> pointer(type, size);
      case DebugEntry.ARRAY -> array(type, of(type.type(), alias, depth), size);
      case DebugEntry.STRUCT, DebugEntry.CLASS -> struct(type, alias, size, depth);
      default -> new SourceType(Kind.UNKNOWN, type.name().isEmpty() ? alias : type.name(), size);
    };
  }

  private static SourceType number(String name, long encoding, long size) {
    if (encoding == COMPLEX_ENCODING) {
      return SourceType.array(new SourceType(Kind.FLOAT, name, size / 2), 2);
    }
    Kind kind =
        encoding == BOOLEAN_ENCODING
            ? Kind.BOOLEAN
            : encoding == FLOAT_ENCODING ? Kind.FLOAT : Kind.INTEGER;
    return new SourceType(size > Long.BYTES ? Kind.UNKNOWN : kind, name, size);
  }

  private SourceType pointer(DebugEntry type, long size) {
    Kind kind = isConst(type.type(), 0) ? Kind.POINTER_TO_CONST : Kind.POINTER;
    SourceType pointer =
        new SourceType(kind, DebugEntry.spell(type), size == 0 ? Long.BYTES : size);
    pointedAt.add(() -> pointer.of(of(type.type(), "", 0), 0));
    return pointer;
  }

  private static boolean isConst(@Nullable DebugEntry type, int depth) {
    return type != null
        && switch (type.tag) {
          case DebugEntry.CONST -> true;
          case DebugEntry.TYPEDEF, DebugEntry.VOLATILE, DebugEntry.RESTRICT, DebugEntry.ARRAY ->
              isConst(type.type(), DebugEntry.deeper(depth));
          default -> false;
        };
  }

  private static SourceType array(DebugEntry type, SourceType element, long size) {
    List<DebugEntry> dimensions = type.children(DebugEntry.DIMENSION);
    SourceType array = element;
    for (int i = dimensions.size() - 1; i >= 0; i--) {
      DebugEntry each = dimensions.get(i);
      long count = each.number(DebugEntry.COUNT, each.number(DebugEntry.UPPER_BOUND, -1) + 1);
      array =
          type.has(DebugEntry.VECTOR)
              ? KnownTypes.vector(
                  element.name + count, element, count, Math.max(size, count * element.size))
              : SourceType.array(array, Math.max(count, 0));
    }
    return array;
  }

  private SourceType struct(DebugEntry type, String alias, long size, int depth) {
    String name = type.name().isEmpty() ? alias : type.qualifiedName();
    if (type.name().startsWith("HIP_vector_type<") && size > 0) {
      // It hides its numbers in unions, and differently in each version of ROCm.
      SourceType lane = of(type.children(DebugEntry.TYPE_ARGUMENT).get(0).type(), "", depth);
      long count = type.children(DebugEntry.VALUE_ARGUMENT).get(0).number(DebugEntry.VALUE, 0);
      return KnownTypes.vector(lane.name + count, lane, count, size);
    }
    List<Member> members = new ArrayList<>();
    if (type.has(DebugEntry.DECLARATION)) {
      return new SourceType(Kind.UNKNOWN, name, size);
    }
    for (DebugEntry member : type.children) {
      boolean stored = member.tag == DebugEntry.MEMBER && !member.has(DebugEntry.DECLARATION);
      if (stored || member.tag == DebugEntry.BASE_CLASS) {
        long offset = member.number(DebugEntry.OFFSET, -1);
        if (offset < 0 || member.has(DebugEntry.BIT_SIZE)) {
          return new SourceType(Kind.UNKNOWN, name, size);
        }
        SourceType inner = of(member.type(), "", depth);
        boolean merged = member.name().isEmpty() || member.name().startsWith(NVRTC_BASE);
        if (merged && inner.kind == Kind.STRUCT) {
          inner.members.forEach(
              each ->
                  members.add(
                      new Member(
                          each.name(), each.type(), offset + each.offset(), each.alignment())));
        } else {
          members.add(
              new Member(member.name(), inner, offset, member.number(DebugEntry.ALIGNMENT, 1)));
        }
      }
    }
    SourceType struct = SourceType.struct(name, size, members);
    struct.alignment = type.number(DebugEntry.ALIGNMENT, 1);
    return struct;
  }
}
