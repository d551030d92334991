package dev.rocmloader.core.internal.runtime;

import java.nio.file.Path;
import java.util.Map;

/** What loader-simulator provides for the {@code simulate} setting. */
public interface SimulatedDriver {
  /** Throws an {@link IllegalArgumentException} that says what is wrong with a list of GPUs. */
  void check(String spec);

  /** Writes a folder with the {@code sys/} and {@code dev/} of a machine with these GPUs. */
  Path createMachine(String spec);

  /** The library to preload. */
  byte[] library();

  /** The variables that the library needs, set inside the namespace only. */
  Map<String, String> environment(Path sysroot);
}
