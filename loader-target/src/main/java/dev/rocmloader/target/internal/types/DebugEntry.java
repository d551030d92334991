package dev.rocmloader.target.internal.types;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A declaration or a type, as DWARF describes it. The constants are DWARF's own numbers. */
final class DebugEntry {
  static final int ARRAY = 0x01;
  static final int CLASS = 0x02;
  static final int ENUM = 0x04;
  static final int PARAMETER = 0x05;
  static final int MEMBER = 0x0d;
  static final int POINTER = 0x0f;
  static final int REFERENCE = 0x10;
  static final int STRUCT = 0x13;
  static final int TYPEDEF = 0x16;
  static final int UNION = 0x17;
  static final int BASE_CLASS = 0x1c;
  static final int DIMENSION = 0x21;
  static final int NUMBER = 0x24;
  static final int CONST = 0x26;
  static final int FUNCTION = 0x2e;
  static final int TYPE_ARGUMENT = 0x2f;
  static final int VALUE_ARGUMENT = 0x30;
  static final int VOLATILE = 0x35;
  static final int RESTRICT = 0x37;
  static final int NAMESPACE = 0x39;

  static final int NAME = 0x03;
  static final int BYTE_SIZE = 0x0b;
  static final int BIT_SIZE = 0x0d;
  static final int LOW_ADDRESS = 0x11;
  static final int VALUE = 0x1c;
  static final int UPPER_BOUND = 0x2f;
  static final int ORIGIN = 0x31;
  static final int COUNT = 0x37;
  static final int OFFSET = 0x38;
  static final int DECLARATION = 0x3c;
  static final int ENCODING = 0x3e;
  static final int SPECIFICATION = 0x47;
  static final int TYPE = 0x49;
  static final int RANGES = 0x55;
  static final int SYMBOL = 0x6e;
  static final int ALIGNMENT = 0x88;
  static final int OLD_SYMBOL = 0x2007;
  static final int VECTOR = 0x2107;

  private static final int PARAMETER_PACK = 0x4108;
  private static final int DEEPEST = 200;

  final int tag;
  final @Nullable DebugEntry parent;
  final List<DebugEntry> children = new ArrayList<>();

  /** Each is a Long, a String, another entry, or the ByteBuffer of an expression. */
  final Map<Integer, Object> attributes = new HashMap<>();

  DebugEntry(int tag, @Nullable DebugEntry parent) {
    this.tag = tag;
    this.parent = parent;
  }

  List<DebugEntry> children(int wanted) {
    return children.stream().filter(child -> child.tag == wanted).toList();
  }

  List<DebugEntry> parameters() {
    return children.stream()
        .flatMap(child -> child.tag == PARAMETER_PACK ? child.children.stream() : Stream.of(child))
        .filter(child -> child.tag == PARAMETER)
        .toList();
  }

  /** Counts a step of a recursion, which in a damaged file could have no end. */
  static int deeper(int depth) {
    if (depth > DEEPEST) {
      throw new IllegalStateException("The debug information nests its types too deeply.");
    }
    return depth + 1;
  }

  /** Whether this very entry has the attribute. */
  boolean has(int attribute) {
    return attributes.containsKey(attribute);
  }

  long number(int attribute, long otherwise) {
    return get(attribute) instanceof Long number ? number : otherwise;
  }

  String text(int attribute) {
    return get(attribute) instanceof String text ? text : "";
  }

  String name() {
    return text(NAME);
  }

  /** Null is void. */
  @Nullable DebugEntry type() {
    return get(TYPE) instanceof DebugEntry type ? type : null;
  }

  /** The name, after those of the namespaces and classes around it. */
  String qualifiedName() {
    String name = name();
    DebugEntry at = this;
    for (int depth = 0; at != null; depth = deeper(depth)) {
      DebugEntry earlier = at.earlier();
      at = earlier != null ? earlier : at.parent;
      if (earlier == null && at != null) {
        if (!List.of(NAMESPACE, STRUCT, CLASS).contains(at.tag)) {
          break;
        }
        name = at.name().isEmpty() || name.isEmpty() ? at.name() + name : at.name() + "::" + name;
      }
    }
    return name;
  }

  /** A definition leaves out what its declaration has said. */
  private @Nullable Object get(int attribute) {
    DebugEntry at = this;
    for (int depth = 0; at != null && !at.has(attribute); depth = deeper(depth)) {
      at = at.earlier();
    }
    return at == null ? null : at.attributes.get(attribute);
  }

  private @Nullable DebugEntry earlier() {
    Object earlier = attributes.getOrDefault(ORIGIN, attributes.get(SPECIFICATION));
    return earlier instanceof DebugEntry entry ? entry : null;
  }

  /** A type as C++ would write it, near enough for a message. */
  static String spell(@Nullable DebugEntry type) {
    return spell(type, 0);
  }

  private static String spell(@Nullable DebugEntry type, int depth) {
    if (type == null) {
      return "void";
    }
    DebugEntry inner = type.type();
    return switch (type.tag) {
      case POINTER -> spell(inner, deeper(depth)) + "*";
      case REFERENCE -> spell(inner, deeper(depth)) + "&";
      case CONST ->
          inner != null && inner.tag == POINTER
              ? spell(inner, deeper(depth))
              : "const " + spell(inner, deeper(depth));
      case VOLATILE, RESTRICT -> spell(inner, deeper(depth));
      case ARRAY -> spell(inner, deeper(depth)) + "[]";
      default -> type.name().isEmpty() ? "auto" : type.qualifiedName();
    };
  }
}
