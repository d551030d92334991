package dev.rocmloader.core.internal.ffi;

import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What Panama or JNA must provide. Every declared function takes only integers and pointers, so two
 * shapes of call are enough; arguments that a function does not have are ignored.
 */
public interface Ffi {
  String name();

  /** A function of the system's C library or loader, or 0. */
  long systemSymbol(String name);

  /** Gives the address of the shim's {@code rocm_loader_bind_jni}. */
  void attach(long bindJni);

  long call(long function, long a, long b, long c, long d, long e, long f);

  /** A handle for {@code rocm_loader_call_on}, of 13 longs. Works once attached. */
  MethodHandle wideCall(long callOn);

  /** Calls {@code function(memory, 0, last)}; the memory cannot be freed until that returns. */
  void callHolding(long function, ByteBuffer memory, long last);

  /**
   * Calls {@code function(target, array + offset, bytes)}, which must be brief, on the array
   * itself. Returns false if this backend cannot.
   */
  default boolean callOnArray(long function, long target, Object array, long offset, long bytes) {
    return false;
  }

  /** What stands for a direct buffer's arena; null if it has none that can be closed or held. */
  default @Nullable Object closeableArenaOf(ByteBuffer direct) {
    return null;
  }

  /** Whether a direct buffer is known to be for one thread alone. */
  default boolean isConfined(ByteBuffer direct) {
    return false;
  }

  /** The address of a direct buffer's first byte, whatever its position. */
  long addressOf(ByteBuffer direct);

  ByteBuffer view(long address, int size);

  /** A view that runs an action once it, and all that was derived from it, is unreachable. */
  ByteBuffer view(long address, int size, Runnable whenUnreachable);
}
