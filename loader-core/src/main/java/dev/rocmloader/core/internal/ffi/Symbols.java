package dev.rocmloader.core.internal.ffi;

import dev.rocmloader.core.UnavailableException;

/** Where a {@code Binder} finds its functions. */
public interface Symbols {
  /** The process that the addresses belong to. */
  NativeProcess process();

  /** The address at which to call a function, or 0 if there is none of that name. */
  long function(String name);

  /** What an error calls the library. */
  String where();

  /** The failure for a symbol that is needed and missing. */
  default UnavailableException lacks(String name) {
    return new UnavailableException(where() + " has no symbol " + name + ".");
  }

  /** The address of a function that must exist. */
  default long require(String name) {
    long address = function(name);
    if (address == 0) {
      throw lacks(name);
    }
    return address;
  }
}
