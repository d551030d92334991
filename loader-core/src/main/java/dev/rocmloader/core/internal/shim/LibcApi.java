package dev.rocmloader.core.internal.shim;

import dev.rocmloader.core.internal.binding.Binder;
import dev.rocmloader.core.internal.binding.Pointer;
import java.lang.invoke.MethodHandles;

/** What we use of any system's C library. */
public interface LibcApi {
  Binder<LibcApi> BINDER = Binder.of(MethodHandles.lookup(), LibcApi.class);

  @Pointer
  long malloc(long size);

  void free(@Pointer long memory);

  long strlen(@Pointer long text);

  @Pointer
  long memcpy(@Pointer long target, byte[] source, long size);

  @Pointer
  long memcpy(byte[] target, @Pointer long source, long size);
}
