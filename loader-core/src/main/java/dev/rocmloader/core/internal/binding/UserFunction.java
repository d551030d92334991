package dev.rocmloader.core.internal.binding;

import dev.rocmloader.core.CheckStatus;
import dev.rocmloader.core.NativeHandle;
import dev.rocmloader.core.StatusException;
import dev.rocmloader.core.internal.classes.Callee;
import dev.rocmloader.core.internal.classes.UserInterface;
import dev.rocmloader.core.internal.ffi.CType;
import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.ffi.NativeProcess;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A C function that a user has declared, by the rules of {@code SharedLibrary.bind}. */
public final class UserFunction implements Callee {
  /** What the module that has streams and buffers does about those among a call's arguments. */
  public interface Surroundings {
    /** What C gets. The rest of giving it out may be left to {@link #around}. */
    default long handle(NativeHandle argument) {
      return argument.handle();
    }

    default void around(List<NativeHandle> arguments, Runnable call) {
      call.run();
    }
  }

  private static volatile Surroundings surroundings = new Surroundings() {};

  private final NativeProcess process = LocalProcess.get();
  private final String symbol;
  private final Class<?>[] parameters;
  private final Class<?> result;
  private final boolean checked;
  private final long address;
  private final long describer;

  /**
   * Checks a method, and finds its function.
   *
   * @param addresses gives a function's address, or throws
   */
  public UserFunction(Method method, ToLongFunction<String> addresses) {
    symbol = UserInterface.symbol(method);
    parameters = method.getParameterTypes();
    result = method.getReturnType();
    checkTypes(method);
    CheckStatus status = method.getAnnotation(CheckStatus.class);
    if (status != null && result != void.class) {
      throw refusal(method, "has its status checked, so it must return void");
    } else if (status == null && result == void.class) {
      status = method.getDeclaringClass().getAnnotation(CheckStatus.class);
    }
    checked = status != null;
    address = addresses.applyAsLong(symbol);
    boolean described = status != null && !status.describedBy().isEmpty();
    describer = status != null && described ? addresses.applyAsLong(status.describedBy()) : 0;
  }

  /** Call it before any stream or buffer exists. */
  public static void surroundWith(Surroundings module) {
    surroundings = module;
  }

  private void checkTypes(Method method) {
    for (Class<?> type : parameters) {
      boolean copied = CType.of(type) != null && type != byte[][].class;
      if (!type.isPrimitive() && !copied && !NativeHandle.class.isAssignableFrom(type)) {
        throw refusal(
            method,
            ("cannot take %s. Use a primitive, a String, a buffer, a stream or another"
                    + " NativeHandle, or an array of byte, int, long, float, double or String")
                .formatted(type.getTypeName()));
      }
    }
    if (!result.isPrimitive() && result != String.class) {
      throw refusal(
          method, "cannot return " + result.getTypeName() + ". Use a primitive or String");
    }
  }

  private static IllegalArgumentException refusal(Method method, String problem) {
    return new IllegalArgumentException(
        "The C function " + UserInterface.name(method) + " " + problem + ".");
  }

  @Override
  public Call begin(@Nullable Object first) {
    return new Pending();
  }

  private long call(@Nullable Object[] arguments) {
    CType returned =
        result == float.class ? CType.FLOAT : result == double.class ? CType.DOUBLE : CType.LONG;
    long bits;
    try (Arguments passed = new Arguments(process, null, arguments)) {
      bits = process.invoke(null, address, returned, passed.values());
      passed.copyBack();
    }
    if (checked && (int) bits != 0) {
      throw failure((int) bits);
    }
    // Only the lowest byte of C's bool is defined.
    return result == boolean.class ? ((byte) bits != 0 ? 1 : 0) : bits;
  }

  private StatusException failure(int status) {
    long text = describer == 0 ? 0 : process.call(describer, status);
    String name = text == 0 ? "" : " (" + process.text(text) + ")";
    return new StatusException(symbol + " failed with status " + status + name + ".", status);
  }

  private final class Pending extends BoxedCall {
    private final List<NativeHandle> handles = new ArrayList<>();

    Pending() {
      super(process, parameters);
    }

    @Override
    public void object(int index, @Nullable Object value) {
      if (value instanceof NativeHandle owner) {
        handles.add(owner);
        arguments[index] = surroundings.handle(owner);
      } else {
        arguments[index] = value;
      }
    }

    @Override
    long invoke() {
      long[] bits = new long[1];
      surroundings.around(handles, () -> bits[0] = call(arguments));
      return bits[0];
    }
  }
}
