package dev.rocmloader.core.internal;

import java.util.Collection;

/** A process in which C functions can be called: this JVM, or the probe. */
public interface NativeProcess {
  /**
   * Calls a function.
   *
   * @param arguments each an {@code Integer} or {@code Long}; a {@code String}, passed as a C
   *     string; or a {@code byte[]} or {@link Cell}, passed as a pointer and updated afterwards
   */
  long call(long function, Object... arguments);

  /** The C string at an address. */
  String text(long address);

  /** Makes a C array of C strings. */
  StringArray strings(Collection<String> texts);

  /** An array from {@link #strings}, which lasts until it is closed. */
  record StringArray(long address, Runnable free) implements AutoCloseable {
    @Override
    public void close() {
      free.run();
    }
  }

  /** The address of {@code dlopen}, {@code dlsym} or {@code dlerror}, or of their Windows kin. */
  long loaderFunction(String name);

  /** Makes an image loadable, for as long as this process may need it, and returns its path. */
  String store(String name, byte[] image);
}
