package dev.rocmloader.core.internal.binding;

import dev.rocmloader.core.internal.classes.Callee;
import dev.rocmloader.core.internal.ffi.CType;
import dev.rocmloader.core.internal.ffi.Cell;
import dev.rocmloader.core.internal.ffi.CurrentDevice;
import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.ffi.Symbols;
import java.lang.ref.Reference;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One C function, ready to call. */
final class BoundFunction implements Callee {
  private final Declaration declaration;
  private final Class<?>[] types;
  private final String name;
  private final Symbols library;
  private final long address;
  private final @Nullable CurrentDevice device;
  private final Translator translator;
  private final @Nullable Runnable before;

  // Copies of what each call needs, so that a launch reads only this object.
  private final long deviceAddress;
  private final boolean checked;
  private final boolean direct;
  private final boolean narrow;

  BoundFunction(
      Declaration declaration,
      String name,
      Symbols library,
      long address,
      @Nullable CurrentDevice device,
      Translator translator,
      @Nullable Runnable before) {
    this.declaration = declaration;
    this.name = name;
    this.library = library;
    this.address = address;
    this.device = device;
    this.translator = translator;
    this.before = before;
    deviceAddress = device == null ? 0 : device.address();
    checked = declaration.checked();
    direct =
        address != 0
            && library.process() instanceof LocalProcess
            && declaration.returned().comesBackAsWord(device != null);
    types = declaration.method().getParameterTypes();
    narrow = device == null && types.length <= LocalProcess.NARROW;
  }

  @Override
  public long words(
      long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k) {
    if (!direct) {
      return boxed(Arrays.copyOf(new Object[] {a, b, c, d, e, f, g, h, i, j, k}, types.length));
    }
    prepare();
    if (narrow) {
      return check(LocalProcess.get().callNarrow(address, a, b, c, d, e, f));
    }
    try {
      return check(
          LocalProcess.callDirect(deviceAddress, address, a, b, c, d, e, f, g, h, i, j, k));
    } finally {
      Reference.reachabilityFence(this); // The device is native memory that this keeps alive.
    }
  }

  @Override
  public Call begin(@Nullable Object first) {
    return new BoxedCall(library.process(), types) {
      @Override
      long invoke() {
        return boxed(arguments);
      }
    };
  }

  private long boxed(@Nullable Object[] arguments) {
    if (address == 0) {
      throw library.lacks(name);
    }
    prepare();
    Cell out = declaration.resultIsFirstParameter() ? new Cell() : null;
    try (Arguments passed = new Arguments(library.process(), out, arguments)) {
      long result =
          library.process().invoke(device, address, declaration.returned(), passed.values());
      passed.copyBack();
      check(result);
      return out != null ? out.asLong() : result;
    } catch (CurrentDevice.Refused refused) {
      if (declaration.returned() == CType.INT) {
        return check(refused.status);
      }
      throw translator.failure(name, refused.status);
    }
  }

  private void prepare() {
    if (before != null) {
      before.run();
    }
  }

  private long check(long result) {
    if (checked && (int) result != 0) {
      throw translator.failure(name, (int) result);
    }
    return result;
  }
}
