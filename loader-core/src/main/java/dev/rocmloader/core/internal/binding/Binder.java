package dev.rocmloader.core.internal.binding;

import dev.rocmloader.core.RocmException;
import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.classes.InterfaceClass;
import dev.rocmloader.core.internal.ffi.Symbols;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Implements an interface whose abstract methods are C functions of the same names.
 *
 * <ul>
 *   <li>A method returns what C returns, unless the interface has {@link CheckStatus}. That counts
 *       for each {@code void} method that lacks {@link NoStatus}, and for any that repeats it.
 *   <li>C then returns a status, and any but 0 goes to the {@link Translator}. If the method has a
 *       result too, C gives it through a first parameter, which the method leaves out.
 *   <li>A library must have each function that lacks {@link MayBeMissing}.
 * </ul>
 *
 * <p>Numbers pass as they are; an {@code int} also stands for C's narrower integers, and a {@code
 * long} for a {@link Pointer}. A {@code String} is a {@code const char *} in UTF-8, and a {@code
 * String[]} or {@code byte[][]} an array of those. Other arrays, and a {@link Cell}, are copied to
 * native memory and back, so C must not keep their address. Null is NULL.
 *
 * <p>A call with up to 11 integers and nothing else allocates nothing.
 *
 * @param <T> the interface
 */
public final class Binder<T> implements Translator {
  private final Class<T> api;
  final List<Declaration> declarations;
  private final MethodHandle factory;

  private Binder(Class<T> api, List<Declaration> declarations, MethodHandle factory) {
    this.api = api;
    this.declarations = declarations;
    this.factory = factory;
  }

  /**
   * Defines a class beside the interface, which lasts as long as its class loader. So do this once.
   *
   * @param caller a lookup in the interface's module, or in one that its package is open to
   * @throws IllegalArgumentException naming a method that C could not implement
   */
  public static <T> Binder<T> of(MethodHandles.Lookup caller, Class<T> api) {
    List<Declaration> declarations = Declaration.allOf(api);
    List<Method> methods = new ArrayList<>();
    Set<Method> asWords = new HashSet<>();
    for (Declaration declaration : declarations) {
      methods.add(declaration.method());
      if (declaration.takesWordsOnly()) {
        asWords.add(declaration.method());
      }
    }
    try {
      MethodHandles.Lookup beside = MethodHandles.privateLookupIn(api, caller);
      return new Binder<>(api, declarations, InterfaceClass.define(beside, methods, asWords));
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          "Cannot implement " + api.getName() + ": " + e.getMessage() + ".", e);
    }
  }

  /**
   * Looks every function up.
   *
   * @throws UnavailableException naming the library and a required function that it lacks
   */
  public Binding<T> bind(Symbols library, Translator translator) {
    return bind(library, translator, Map.of());
  }

  /** The same, for a library that has other names for some of the functions. */
  public Binding<T> bind(Symbols library, Translator translator, Map<String, String> names) {
    return new Binding<>(this, library, translator, names);
  }

  /** As {@link #bind(Symbols, Translator)}, for a library whose statuses need no explaining. */
  public Binding<T> bind(Symbols library) {
    return bind(library, this);
  }

  @Override
  public RuntimeException failure(String function, int status) {
    return new RocmException(function + " failed with status " + status + ".");
  }

  T create(BoundFunction[] functions) {
    return InterfaceClass.create(api, factory, functions);
  }
}
