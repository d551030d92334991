package dev.rocmloader.hip.internal.launch;

import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.hip.internal.compile.ParameterType;
import dev.rocmloader.hip.internal.memory.Access;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a kernel's source says: which arguments have the wrong meaning, and which are only read. */
final class TypeCheck {
  /** A kernel's parameter types. Either list is empty if they are not known. */
  record Declaration(
      Supplier<List<ParameterType>> glance, Supplier<CompletableFuture<List<ParameterType>>> ask) {
    static final Declaration UNKNOWN =
        new Declaration(List::of, () -> CompletableFuture.completedFuture(List.of()));
  }

  private static final int INTEGER = 1;
  private static final int FLOATING = 2;
  private static final int BIG_ENDIAN = 4;

  /** A launch waits no longer for the compiler. The warning then comes when it has answered. */
  private static final int PATIENCE_SECONDS = 2;

  private final Declaration declaration;
  private final IntFunction<String> names;

  /** What each parameter has been given. A thread that reads a stale value only takes the lock. */
  private final byte[] seen;

  private volatile Access[] accesses;

  /** Whether the compiler may know of a pointer to const that the text does not show. */
  private volatile boolean worthAsking;

  TypeCheck(Declaration declaration, boolean[] takesPointer, IntFunction<String> names) {
    this.declaration = declaration;
    this.names = names;
    seen = new byte[takesPointer.length];
    List<ParameterType> plain = declaration.glance.get();
    accesses = accessesOf(plain, seen.length);
    for (int i = 0; i < seen.length; i++) {
      ParameterType type = plain.size() == seen.length ? plain.get(i) : ParameterType.OTHER;
      if (takesPointer[i] && (type == ParameterType.OTHER || type == ParameterType.POINTER)) {
        worthAsking = true;
      }
    }
  }

  /** What the kernel may do to a buffer, by parameter. The array is replaced, never changed. */
  Access[] accesses() {
    return accesses;
  }

  /** Asks the compiler in the background. Until it has answered, a write is assumed. */
  @SuppressWarnings("FutureReturnValueIgnored") // It never fails.
  void learnAccesses() {
    if (worthAsking) {
      worthAsking = false;
      declaration
          .ask
          .get()
          .thenAccept(
              types -> {
                if (types.size() == seen.length) {
                  accesses = accessesOf(types, seen.length);
                }
              });
    }
  }

  private static Access[] accessesOf(List<ParameterType> types, int count) {
    Access[] all = new Access[count];
    Arrays.setAll(
        all,
        i ->
            types.size() == count && types.get(i) == ParameterType.POINTER_TO_CONST
                ? Access.READ
                : Access.WRITE);
    return all;
  }

  /** The parameter's type if that contradicts what is given, and otherwise the given one. */
  CompletableFuture<ParameterType> declared(int index, ParameterType given) {
    if (typeAt(declaration.glance.get(), index) == given) {
      return CompletableFuture.completedFuture(given);
    }
    return declaration
        .ask
        .get()
        .thenApply(types -> typeAt(types, index))
        .thenApply(type -> type.contradicts(given) ? type : given);
  }

  private ParameterType typeAt(List<ParameterType> types, int index) {
    return types.size() == seen.length ? types.get(index).kind() : ParameterType.OTHER;
  }

  void saw(int index, @Nullable Object value) {
    if (value instanceof Integer || value instanceof Long) {
      sawInteger(index);
    } else if (value instanceof Float || value instanceof Double) {
      sawFloating(index);
    } else if (value instanceof ByteBuffer bytes
        && bytes.order() == ByteOrder.BIG_ENDIAN
        && bytes.remaining() > 1) {
      sawBigEndian(index);
    }
  }

  void sawInteger(int index) {
    if ((seen[index] & INTEGER) == 0 && isFirst(index, INTEGER)) {
      warnIfWrong(index, ParameterType.INTEGER, "Write 2f or 2.0 in place of 2.");
    }
  }

  void sawFloating(int index) {
    if ((seen[index] & FLOATING) == 0 && isFirst(index, FLOATING)) {
      warnIfWrong(index, ParameterType.FLOATING, "Cast it to an int or a long.");
    }
  }

  void sawBigEndian(int index) {
    if ((seen[index] & BIG_ENDIAN) == 0 && isFirst(index, BIG_ENDIAN)) {
      Log.warn(
          names.apply(index)
              + " got a big-endian ByteBuffer, but GPUs are little-endian. Call"
              + " order(ByteOrder.LITTLE_ENDIAN) before filling it, or pass a record.");
    }
  }

  private synchronized boolean isFirst(int index, int kind) {
    boolean first = (seen[index] & kind) == 0;
    seen[index] = (byte) (seen[index] | kind);
    return first;
  }

  private void warnIfWrong(int index, ParameterType given, String advice) {
    CompletableFuture<Void> checked =
        declared(index, given).thenAccept(type -> warn(index, type, given, advice));
    try {
      checked.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (TimeoutException | ExecutionException e) {
      Log.debug("Launching before the types are checked", e);
    }
  }

  private void warn(int index, ParameterType type, ParameterType given, String advice) {
    if (type != given) {
      Log.warn(
          "%s is %s, but got %s, whose bits the kernel will misread. %s"
              .formatted(names.apply(index), type, given, advice));
    }
  }
}
