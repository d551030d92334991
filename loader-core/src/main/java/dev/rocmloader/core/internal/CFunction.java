package dev.rocmloader.core.internal;

/**
 * A row of a library's function table: an enum constant with the function's C name. Tests compare
 * the tables with the real headers.
 */
public interface CFunction {
  String name();

  int ordinal();

  /**
   * The result, then the parameters in brackets, as in {@code i(pl)}: {@code p} a pointer; {@code
   * l}, {@code i}, {@code s} and {@code b} integers of 64, 32, 16 and 8 bits; {@code v} nothing. A
   * final {@code ?} marks a function that some versions lack.
   */
  String signature();

  default boolean required() {
    return !signature().endsWith("?");
  }
}
