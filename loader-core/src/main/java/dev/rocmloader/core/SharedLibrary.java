package dev.rocmloader.core;

import dev.rocmloader.core.internal.binding.UserFunction;
import dev.rocmloader.core.internal.classes.UserInterface;
import dev.rocmloader.core.internal.shim.Library;
import java.nio.file.Path;
import java.util.OptionalLong;

/**
 * A library in the runtime's namespace. A function's address is that of a guard, which any thread
 * may call with the function's own signature. A variable's address is its own.
 */
public final class SharedLibrary {
  private final Library library;
  private final boolean shareErrno;

  SharedLibrary(Library library, boolean shareErrno) {
    this.library = library;
    this.shareErrno = shareErrno;
  }

  /** Returns the file that was loaded. */
  public Path path() {
    return library.path();
  }

  /** Returns the address of a symbol of this library or its dependencies, if there is one. */
  public OptionalLong find(String symbol) {
    long address = library.symbol(symbol, shareErrno);
    return address == 0 ? OptionalLong.empty() : OptionalLong.of(address);
  }

  /**
   * Returns the address of a symbol that must exist.
   *
   * @throws UnavailableException naming the library and the symbol, if it does not
   */
  public long require(String symbol) {
    return find(symbol).orElseThrow(() -> library.lacks(symbol));
  }

  /**
   * Implements an interface whose abstract methods are C functions of this library, with the same
   * names or those in a {@link Symbol}. Nothing can check a method against C, so copy its
   * parameters from the header with care.
   *
   * <ul>
   *   <li>A primitive passes as the C type of its size, and a {@code long} also as a pointer.
   *   <li>A {@code String} is a {@code const char *} in UTF-8, and a {@code String[]} an array of
   *       those.
   *   <li>A buffer, a stream or any other {@link NativeHandle} passes as its handle.
   *   <li>An array of {@code byte}, {@code int}, {@code long}, {@code float} or {@code double} is
   *       copied to native memory for the call, and back after it. That makes it an out-parameter,
   *       but C must not keep its address.
   *   <li>Null is {@code NULL}.
   *   <li>The result is a primitive or a {@code String}; see also {@link CheckStatus}.
   * </ul>
   *
   * <p>A function works on the calling thread's current device, so call it inside {@code
   * GpuStream.enqueue}. On the module path, the interface's package must be open to this module.
   *
   * @throws UnavailableException naming the library and a function that it lacks
   * @throws IllegalArgumentException naming a method that C could not implement
   */
  public <T> T bind(Class<T> api) {
    return UserInterface.implement(api, method -> new UserFunction(method, this::require));
  }

  /**
   * Returns a view whose functions leave their {@code errno} where Panama and JNA look for it. The
   * namespace otherwise has an {@code errno} of its own. Such a function may take at most 512 bytes
   * of arguments on the stack.
   */
  public SharedLibrary sharingErrno() {
    return new SharedLibrary(library, true);
  }

  @Override
  public String toString() {
    return path().toString();
  }
}
