package dev.rocmloader.core.internal.classes;

import dev.rocmloader.core.Symbol;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Implements a user's interface, whose abstract methods stand for kernels or C functions. */
public final class UserInterface {
  /** A class lasts as long as its loader, so each interface gets only one. */
  private static final ClassValue<MethodHandle> FACTORIES =
      new ClassValue<>() {
        @Override
        protected MethodHandle computeValue(Class<?> api) {
          return define(api);
        }
      };

  private UserInterface() {}

  /**
   * Returns an instance with a callee behind each abstract method. Default methods stay as they
   * are.
   *
   * @throws IllegalArgumentException if the type cannot be implemented
   */
  public static <T> T implement(Class<T> api, Function<Method, Callee> callees) {
    if (!api.isInterface() || api.isSealed() || api.isAnnotation()) {
      throw new IllegalArgumentException(
          "Cannot implement " + api.getName() + ": it must be an interface that is not sealed.");
    }
    Callee[] all = methods(api).stream().map(callees).toArray(Callee[]::new);
    return InterfaceClass.create(api, FACTORIES.get(api), all);
  }

  /** The native name of a method. */
  public static String symbol(Method method) {
    Symbol symbol = method.getAnnotation(Symbol.class);
    return symbol != null ? symbol.value() : method.getName();
  }

  /** What messages call a method. */
  public static String name(Method method) {
    return method.getDeclaringClass().getSimpleName() + "." + method.getName();
  }

  /** Each once, though two parents may declare it, and always in the same order. */
  private static List<Method> methods(Class<?> api) {
    Map<String, Method> methods = new TreeMap<>();
    for (Method method : api.getMethods()) {
      if (Modifier.isAbstract(method.getModifiers())) {
        methods.put(method.getName() + InterfaceClass.descriptor(method), method);
      }
    }
    for (Method inherited : Object.class.getMethods()) {
      methods.remove(inherited.getName() + InterfaceClass.descriptor(inherited));
    }
    return List.copyOf(methods.values());
  }

  private static MethodHandle define(Class<?> api) {
    try {
      return InterfaceClass.define(UserTypes.open(api), methods(api), Set.of());
    } catch (ReflectiveOperationException | LinkageError e) {
      throw new IllegalArgumentException(
          "Cannot implement %s. Its module and class loader must see rocm-loader's classes: %s"
              .formatted(api.getName(), e),
          e);
    }
  }
}
