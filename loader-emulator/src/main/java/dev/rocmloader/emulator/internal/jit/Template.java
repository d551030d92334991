package dev.rocmloader.emulator.internal.jit;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import org.jspecify.annotations.Nullable;

/**
 * A class that is loaded again for each of many shapes. In a copy the shape is a constant, so the
 * JIT makes code for that shape alone.
 *
 * @param <T> its superclass, by which the copies are called
 */
public final class Template<T> {
  private final MethodHandles.Lookup lookup;
  private final Class<T> kind;

  /** Null under a class loader that keeps no class files, where kernels are only slower. */
  private final byte @Nullable [] bytes;

  /** Takes a lookup from the template's package. */
  public Template(MethodHandles.Lookup lookup, Class<? extends T> template, Class<T> kind) {
    this.lookup = lookup;
    this.kind = kind;
    try (InputStream in = template.getResourceAsStream(template.getSimpleName() + ".class")) {
      bytes = in == null ? null : in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** For a copy, which passes its own lookup. */
  public static <S> S shapeOf(MethodHandles.Lookup copy, Class<S> type) {
    try {
      return MethodHandles.classData(copy, ConstantDescs.DEFAULT_NAME, type);
    } catch (IllegalAccessException e) {
      throw new AssertionError(e);
    }
  }

  /** An instance of a new copy, or null if there can be none. */
  public @Nullable T copyFor(Object shape) {
    if (bytes == null) {
      return null;
    }
    try {
      Class<?> copy = lookup.defineHiddenClassWithClassData(bytes, shape, true).lookupClass();
      Constructor<? extends T> constructor = copy.asSubclass(kind).getDeclaredConstructor();
      constructor.setAccessible(true);
      return constructor.newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot load a class for " + shape, e);
    }
  }
}
