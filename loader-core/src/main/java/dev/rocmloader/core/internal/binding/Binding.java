package dev.rocmloader.core.internal.binding;

import dev.rocmloader.core.internal.ffi.CurrentDevice;
import dev.rocmloader.core.internal.ffi.Symbols;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An interface of C functions, with their addresses in one library.
 *
 * @param <T> the interface
 */
public final class Binding<T> {
  private final Binder<T> binder;
  private final Symbols library;
  private final Map<String, String> names;

  /** By the declared names; 0 for a function that is missing. */
  private final Map<String, Long> addresses = new HashMap<>();

  private final T functions;

  Binding(Binder<T> binder, Symbols library, Translator translator, Map<String, String> names) {
    this.names = names;
    this.binder = binder;
    this.library = library;
    for (Declaration function : binder.declarations) {
      String name = names.getOrDefault(function.name(), function.name());
      addresses.put(function.name(), library.function(name));
      if (!has(function.name()) && !function.optional()) {
        throw library.lacks(name);
      }
    }
    functions = on(null, translator, null);
  }

  /** The functions, called with whatever device is current. */
  public T functions() {
    return functions;
  }

  /**
   * The functions again, for one device. If it cannot be made current, a function that returns an
   * {@code int} returns the reason as its status, and any other throws.
   *
   * @param device null if it is always current
   * @param before runs ahead of each call, and may refuse it by throwing
   */
  public T on(@Nullable CurrentDevice device, Translator translator, @Nullable Runnable before) {
    BoundFunction[] bound = new BoundFunction[binder.declarations.size()];
    for (int i = 0; i < bound.length; i++) {
      Declaration function = binder.declarations.get(i);
      String name = names.getOrDefault(function.name(), function.name());
      long address = address(function.name());
      bound[i] = new BoundFunction(function, name, library, address, device, translator, before);
    }
    return binder.create(bound);
  }

  /** Whether the library has a function that may be missing. */
  public boolean has(String function) {
    return address(function) != 0;
  }

  /** A function's address, to hand to native code; 0 if it is missing. */
  public long address(String function) {
    Long address = addresses.get(function);
    if (address == null) {
      throw new IllegalArgumentException(function + " is not declared.");
    }
    return address;
  }
}
