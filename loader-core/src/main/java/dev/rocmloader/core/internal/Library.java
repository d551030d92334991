package dev.rocmloader.core.internal;

import static dev.rocmloader.core.internal.ShimFunction.rocm_loader_open;
import static dev.rocmloader.core.internal.ShimFunction.rocm_loader_path;
import static dev.rocmloader.core.internal.ShimFunction.rocm_loader_symbol;

import dev.rocmloader.core.UnavailableException;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A library that is loaded in the runtime's namespace. */
public final class Library {
  private static final int FUNCTION = 0;
  private static final int ANY = 1;
  private static final int ANY_WITH_ERRNO = 2;

  private final Shim shim;
  private final long handle;

  Library(Shim shim, long handle) {
    this.shim = shim;
    this.handle = handle;
  }

  /** Loads by path, or by a name that ld.so searches for. */
  static Library open(Shim shim, String name) {
    Cell error = new Cell(Shim.TEXT);
    long handle = shim.call(rocm_loader_open, name, 0, error);
    if (handle == 0) {
      throw loadFailure(name, error.asText());
    }
    return new Library(shim, handle);
  }

  static @Nullable Library ifLoaded(Shim shim, String name) {
    long handle = shim.call(rocm_loader_open, name, 1, new Cell(Shim.TEXT));
    return handle == 0 ? null : new Library(shim, handle);
  }

  /** Returns the file's absolute path, if it is safe to hand to ld.so. */
  static String checked(Path file) {
    try {
      ElfLibrary.check(file);
      return file.toAbsolutePath().toString();
    } catch (IOException e) {
      throw new UnavailableException("Cannot load a library: " + e.getMessage() + ".", e);
    }
  }

  static UnavailableException loadFailure(String what, String reason) {
    String advice =
        reason.contains("static TLS")
            ? "\nThe process is short of static TLS. Start the JVM with"
                + " GLIBC_TUNABLES=glibc.rtld.optional_static_tls=4096."
            : "";
    return new UnavailableException("Cannot load " + what + ": " + reason + advice);
  }

  public Path path() {
    Cell path = new Cell(Shim.TEXT);
    shim.call(rocm_loader_path, handle, path);
    return Path.of(path.asText());
  }

  /** A function's guarded address or a variable's own; 0 if there is no such symbol. */
  public long symbol(String name, boolean shareErrno) {
    return shim.call(rocm_loader_symbol, handle, name, shareErrno ? ANY_WITH_ERRNO : ANY);
  }

  /** As {@link #symbol}, but quicker, for a symbol that is known to be a function. */
  long function(String name) {
    return shim.call(rocm_loader_symbol, handle, name, FUNCTION);
  }

  public UnavailableException lacks(String symbol) {
    return new UnavailableException(path() + " has no symbol " + symbol + ".");
  }

  long handle() {
    return handle;
  }

  NativeProcess process() {
    return shim.process();
  }
}
