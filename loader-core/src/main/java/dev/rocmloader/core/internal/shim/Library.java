package dev.rocmloader.core.internal.shim;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.ffi.Cell;
import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.ffi.NativeProcess;
import dev.rocmloader.core.internal.ffi.Symbols;
import dev.rocmloader.core.internal.host.Log;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A library that is loaded in the runtime's namespace. */
public final class Library implements Symbols {
  private static final int FUNCTION = 0;
  private static final int ANY = 1;
  private static final int ANY_WITH_ERRNO = 2;
  private static final String CLEAR_THE_FLAG =
      "ROCm needs no such stack; 'patchelf --clear-execstack FILE' removes the request.";

  private final Shim shim;
  private final long handle;

  public Library(Shim shim, long handle) {
    this.shim = shim;
    this.handle = handle;
  }

  public static Library open(Shim shim, Path file) {
    // An upgrade may have removed a file that is loaded.
    Library loaded = ifLoaded(shim, file.toAbsolutePath().toString());
    return loaded != null ? loaded : open(shim, prepare(shim, file));
  }

  /** Loads by path, or by a name that ld.so searches for. */
  public static Library open(Shim shim, String name) {
    Cell error = new Cell(ShimApi.TEXT);
    long handle = shim.functions().rocm_loader_open(name, false, error);
    if (handle == 0) {
      throw loadFailure(name, error.asText());
    }
    return new Library(shim, handle);
  }

  public static @Nullable Library ifLoaded(Shim shim, String name) {
    long handle = shim.functions().rocm_loader_open(name, true, new Cell(ShimApi.TEXT));
    return handle == 0 ? null : new Library(shim, handle);
  }

  /** Makes it safe to hand a file to ld.so, and returns its absolute path. */
  public static String prepare(Shim shim, Path file) {
    if (inspect(file).executableStack()
        && shim.functions().rocm_loader_keep_stack_guards() != 0
        && shim.process() instanceof LocalProcess) {
      Log.warn(
          ("%s asks for an executable stack, which takes the guard pages from the threads that"
                  + " exist now: a stack overflow in one of them will crash the JVM. %s")
              .formatted(file, CLEAR_THE_FLAG));
    }
    return file.toAbsolutePath().toString();
  }

  public static LibraryFile inspect(Path file) {
    try {
      return LibraryFile.read(file);
    } catch (IOException e) {
      throw new UnavailableException("Cannot load a library: " + e.getMessage() + ".", e);
    }
  }

  public static UnavailableException loadFailure(String what, String reason) {
    // ld.so has no error codes, only this text. It decides nothing but the advice.
    String advice = "";
    if (reason.contains("static TLS")) {
      advice =
          "\nThe process is short of static TLS. Start the JVM with"
              + " GLIBC_TUNABLES=glibc.rtld.optional_static_tls=4096.";
    } else if (reason.contains("executable stack")) {
      advice = "\n" + CLEAR_THE_FLAG;
    }
    return new UnavailableException("Cannot load " + what + ": " + reason + advice);
  }

  public Path path() {
    Cell path = new Cell(ShimApi.TEXT);
    shim.functions().rocm_loader_path(handle, path);
    return Path.of(path.asText());
  }

  /** A function's guarded address or a variable's own; 0 if there is no such symbol. */
  public long symbol(String name, boolean shareErrno) {
    return shim.functions().rocm_loader_symbol(handle, name, shareErrno ? ANY_WITH_ERRNO : ANY);
  }

  /** As {@link #symbol}, but quicker, for a symbol that is known to be a function. */
  @Override
  public long function(String name) {
    return shim.functions().rocm_loader_symbol(handle, name, FUNCTION);
  }

  @Override
  public String where() {
    return path().toString();
  }

  public long handle() {
    return handle;
  }

  @Override
  public NativeProcess process() {
    return shim.process();
  }
}
