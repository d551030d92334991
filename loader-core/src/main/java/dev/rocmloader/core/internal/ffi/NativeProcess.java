package dev.rocmloader.core.internal.ffi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A process in which C functions can be called: this JVM, or a child runtime. Its own symbols are
 * those of the system's C library and loader.
 */
public interface NativeProcess extends Symbols {
  /**
   * Calls a function. Our own code declares it for a {@code Binder} instead.
   *
   * @param device what to make current for the call, if anything
   * @param arguments each an {@code Integer}, {@code Long}, {@code Float} or {@code Double}; a
   *     {@code String}, passed as a C string; or a {@code byte[]} or {@link Cell}, passed as a
   *     pointer and updated afterwards
   * @return the result's bits
   */
  long invoke(@Nullable CurrentDevice device, long function, CType result, Object[] arguments);

  /** As {@link #invoke}, for a function that returns an integer or a pointer. */
  default long call(long function, Object... arguments) {
    return invoke(null, function, CType.LONG, arguments);
  }

  /** The C string at an address. */
  String text(long address);

  /** Makes a C array of C strings, each of which has its NUL already. */
  StringArray stringArray(List<byte[]> texts);

  /** An array from {@link #stringArray}, which lasts until it is closed. */
  record StringArray(long address, Runnable free) implements AutoCloseable {
    @Override
    public void close() {
      free.run();
    }
  }

  @Override
  default NativeProcess process() {
    return this;
  }

  @Override
  default String where() {
    return "The system's C library";
  }
}
