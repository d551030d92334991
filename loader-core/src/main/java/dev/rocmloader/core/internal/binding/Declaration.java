package dev.rocmloader.core.internal.binding;

import dev.rocmloader.core.CheckStatus;
import dev.rocmloader.core.internal.classes.Callee;
import dev.rocmloader.core.internal.ffi.CType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/**
 * What a Java method says of a C function, by the rules at {@link Binder}.
 *
 * @param checked whether C returns a status, which is thrown unless it is 0
 */
public record Declaration(Method method, CType result, List<CType> parameters, boolean checked) {
  /**
   * Reads an interface's abstract methods.
   *
   * @throws IllegalArgumentException naming a method that C could not implement
   */
  public static List<Declaration> allOf(Class<?> api) {
    if (!api.isInterface()) {
      throw new IllegalArgumentException(api.getName() + " is not an interface.");
    }
    List<Declaration> all = new ArrayList<>();
    for (Method method : api.getMethods()) {
      if (Modifier.isAbstract(method.getModifiers())) {
        all.add(of(method));
      }
    }
    return all;
  }

  private static Declaration of(Method method) {
    // A JVM takes 15 ms over its first annotation, so those of the shim's methods are left unread.
    boolean checked =
        method.getDeclaringClass().isAnnotationPresent(CheckStatus.class)
            && (method.isAnnotationPresent(CheckStatus.class)
                || (method.getReturnType() == void.class
                    && !method.isAnnotationPresent(NoStatus.class)));
    List<CType> parameters = new ArrayList<>();
    for (Class<?> parameter : method.getParameterTypes()) {
      CType type = CType.of(parameter);
      if (type == null) {
        throw refusal(
            method,
            "take " + parameter.getTypeName(),
            "boolean, int, long, float, double or String, or an array of byte, int, long, float,"
                + " double, String or byte[]");
      }
      parameters.add(type);
    }
    CType result = CType.of(method.getReturnType());
    if (result == null || !result.canBeResult()) {
      throw refusal(
          method,
          "return " + method.getReturnType().getTypeName(),
          "void, int, long, float, double or String");
    }
    return new Declaration(method, result, List.copyOf(parameters), checked);
  }

  private static IllegalArgumentException refusal(Method method, String what, String choices) {
    String name = method.getDeclaringClass().getName() + "." + method.getName();
    return new IllegalArgumentException(
        name + " stands for a C function, so it cannot " + what + ". Use " + choices + ".");
  }

  public boolean optional() {
    return method.isAnnotationPresent(MayBeMissing.class);
  }

  public String name() {
    return method.getName();
  }

  /** Whether C has a first parameter that the method lacks, through which the result comes. */
  public boolean resultIsFirstParameter() {
    return checked && result != CType.VOID;
  }

  /** What C itself returns. */
  public CType returned() {
    return checked ? CType.INT : result;
  }

  /** Whether its arguments can travel as they are, with nothing boxed or copied. */
  boolean takesWordsOnly() {
    boolean words =
        parameters.size() <= Callee.WORDS && result != CType.STRING && !resultIsFirstParameter();
    for (CType parameter : parameters) {
      words &= parameter.isWord();
    }
    return words;
  }
}
