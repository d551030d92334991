package dev.rocmloader.core.internal;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The host's C library, for the little that must work before the shim is loaded. */
final class SystemCalls {
  private static final Map<String, Long> ADDRESSES = new ConcurrentHashMap<>();

  private SystemCalls() {}

  /** Calls a function by name. One that this system lacks fails with -1. */
  static long call(String name, Object... arguments) {
    LocalProcess process = LocalProcess.get();
    Long address = ADDRESSES.get(name);
    if (address == null) {
      address = process.ffi().systemSymbol(name);
      ADDRESSES.put(name, address);
    }
    return address == 0 ? -1 : process.call(address, arguments);
  }
}
