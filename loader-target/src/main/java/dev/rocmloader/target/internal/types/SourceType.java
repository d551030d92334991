package dev.rocmloader.target.internal.types;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A type of C++, IR or Java, as far as it decides what some bytes mean. */
public final class SourceType {
  /** What a type is. Saved code has these names. */
  public enum Kind {
    /** A union, a struct with bit fields, or anything else of which at most the size is known. */
    UNKNOWN,
    VOID,
    BOOLEAN,
    INTEGER,
    FLOAT,
    BFLOAT,
    POINTER,
    POINTER_TO_CONST,
    ARRAY,
    VECTOR,
    STRUCT
  }

  /** The alignment is the one that its declaration states, or 1. */
  public record Member(String name, SourceType type, long offset, long alignment) {}

  public static final SourceType UNKNOWN = new SourceType(Kind.UNKNOWN, "", 0);
  public static final SourceType VOID = new SourceType(Kind.VOID, "void", 0);

  public final Kind kind;

  /** With its namespaces. A struct may have none. */
  public final String name;

  /** 0 if it is not known. */
  public final long size;

  // A type can lead back to itself, so a reader sets these later. Nothing changes them after that.
  long alignment = 1;
  long length;
  final List<Member> members = new ArrayList<>();
  private @Nullable SourceType element;

  /** The last type of a buffer's elements that fitted this pointer. A stale one costs a check. */
  @Nullable SourceType fitted;

  public SourceType(Kind kind, String name, long size) {
    this.kind = kind;
    this.name = name;
    this.size = size;
  }

  public static SourceType pointer(SourceType to, boolean toConst) {
    Kind kind = toConst ? Kind.POINTER_TO_CONST : Kind.POINTER;
    return new SourceType(kind, (toConst ? "const " : "") + to.name + "*", Long.BYTES).of(to, 0);
  }

  public static SourceType array(SourceType element, long length) {
    String name = element.name + "[" + length + "]";
    return new SourceType(Kind.ARRAY, name, element.size * length).of(element, length);
  }

  public static SourceType struct(String name, long size, List<Member> members) {
    SourceType struct = new SourceType(Kind.STRUCT, name, size);
    struct.members.addAll(members);
    return struct;
  }

  SourceType of(SourceType inner, long count) {
    element = inner;
    length = count;
    return this;
  }

  public boolean isPointer() {
    return kind == Kind.POINTER || kind == Kind.POINTER_TO_CONST;
  }

  public boolean hasElements() {
    return kind == Kind.ARRAY || kind == Kind.VECTOR;
  }

  /** What a pointer points to, or an array or a vector holds. */
  public SourceType element() {
    return element == null ? UNKNOWN : element;
  }

  public long length() {
    return length;
  }

  /** Those of base classes and of nameless structs are among them. */
  public List<Member> members() {
    return members;
  }

  /** The one that its declaration states, or 1. */
  public long alignment() {
    return alignment;
  }

  /** The number or pointer that starts at an offset, or else {@link #UNKNOWN}. */
  public SourceType at(long offset) {
    if (hasElements()) {
      return element().size == 0 ? UNKNOWN : element().at(offset % element().size);
    }
    for (int i = 0; i < members.size(); i++) {
      Member member = members.get(i);
      if (offset >= member.offset && offset < member.offset + member.type.size) {
        return member.type.at(offset - member.offset);
      }
    }
    return offset == 0 && kind != Kind.STRUCT ? this : UNKNOWN;
  }

  @Override
  public String toString() {
    return name.isEmpty() ? "a struct of " + size + " bytes" : name;
  }
}
