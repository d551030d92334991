package dev.rocmloader.core.internal.binding;

import dev.rocmloader.core.internal.classes.Callee;
import dev.rocmloader.core.internal.ffi.NativeProcess;
import org.jspecify.annotations.Nullable;

/** A call of a C function that collects its arguments as objects. */
abstract class BoxedCall implements Callee.Call {
  final @Nullable Object[] arguments;
  private final NativeProcess process;
  private final Class<?>[] types;
  private long returned;

  BoxedCall(NativeProcess process, Class<?>[] types) {
    this.process = process;
    this.types = types;
    arguments = new Object[types.length];
  }

  /** Makes the call, and returns the result's bits. */
  abstract long invoke();

  @Override
  public void bits(int index, long bits) {
    if (types[index] == float.class) {
      arguments[index] = Float.intBitsToFloat((int) bits);
    } else if (types[index] == double.class) {
      arguments[index] = Double.longBitsToDouble(bits);
    } else {
      arguments[index] = bits;
    }
  }

  @Override
  public void object(int index, @Nullable Object value) {
    arguments[index] = value;
  }

  @Override
  public long finish() {
    returned = invoke();
    return returned;
  }

  @Override
  public @Nullable Object result() {
    return returned == 0 ? null : process.text(returned);
  }
}
