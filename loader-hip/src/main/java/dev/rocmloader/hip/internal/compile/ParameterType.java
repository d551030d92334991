package dev.rocmloader.hip.internal.compile;

import java.util.List;

/** What a kernel's parameter is, beyond the size that its code object gives. */
public enum ParameterType {
  /** A struct, a small number, or not known. */
  OTHER("a value"),
  INTEGER("an integer"),
  FLOATING("a floating-point number"),

  /** One of the next two. */
  POINTER("a pointer"),
  POINTER_TO_MUTABLE("a pointer"),
  POINTER_TO_CONST("a pointer");

  private final String description;

  ParameterType(String description) {
    this.description = description;
  }

  /** Reads a code of parameter_types.hip. */
  static ParameterType ofCode(int code) {
    return List.of(OTHER, INTEGER, FLOATING, POINTER_TO_MUTABLE, POINTER_TO_CONST).get(code);
  }

  /** The type without what it says of constness. */
  public ParameterType kind() {
    return this == POINTER_TO_MUTABLE || this == POINTER_TO_CONST ? POINTER : this;
  }

  /** Whether an argument of the other type is certainly a mistake. */
  public boolean contradicts(ParameterType other) {
    return this != other && this != OTHER && other != OTHER;
  }

  @Override
  public String toString() {
    return description;
  }
}
