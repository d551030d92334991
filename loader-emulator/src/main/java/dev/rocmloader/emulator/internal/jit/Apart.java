package dev.rocmloader.emulator.internal.jit;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.BiConsumer;

/**
 * Calls that the JIT never inlines. It would otherwise compile all the checks of an access again
 * for each kind of instruction, for up to a second each, while kernels run five times slower.
 */
public final class Apart {
  @SuppressWarnings("FieldCanBeFinal") // The JIT looks through a constant handle.
  private static MethodHandle accept = findAccept();

  private Apart() {}

  private static MethodHandle findAccept() {
    try {
      return MethodHandles.publicLookup()
          .findVirtual(
              BiConsumer.class,
              "accept",
              MethodType.methodType(void.class, Object.class, Object.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("BiConsumer has no method accept", e);
    }
  }

  public static <A, B> void call(BiConsumer<A, B> action, A a, B b) {
    try {
      accept.invokeExact(action, a, b);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable checked) {
      throw new AssertionError(checked);
    }
  }

  /** For a path that is slow anyway. */
  public static void run(Runnable action) {
    call((one, same) -> one.run(), action, action);
  }
}
