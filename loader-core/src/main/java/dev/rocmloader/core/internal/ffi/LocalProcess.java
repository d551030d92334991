package dev.rocmloader.core.internal.ffi;

import dev.rocmloader.core.internal.host.Failures;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Native calls and memory in this JVM. */
public final class LocalProcess implements NativeProcess {
  public static final int NARROW = 6;
  public static final int WIDE = 11;
  private static volatile @Nullable LocalProcess instance;

  public final Ffi ffi;
  private volatile long callOn;
  private volatile long callAny;
  private volatile long copyUncached;

  private LocalProcess(Ffi ffi) {
    this.ffi = ffi;
  }

  public static LocalProcess get() {
    LocalProcess process = instance;
    return process != null ? process : create();
  }

  private static synchronized LocalProcess create() {
    LocalProcess process = instance;
    if (process == null) {
      process = new LocalProcess(FfiChoice.create());
      instance = process;
    }
    return process;
  }

  @Override
  public long invoke(
      @Nullable CurrentDevice device, long function, CType result, Object[] arguments) {
    try {
      return marshal(device == null ? 0 : device.address(), function, result, arguments);
    } finally {
      Reference.reachabilityFence(device);
    }
  }

  private long marshal(long device, long function, CType result, Object[] arguments) {
    long[] values = new long[Math.max(WIDE, arguments.length)];
    byte[][] buffers = new byte[arguments.length][];
    long size = 0;
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof Number number) {
        values[i] = CType.bits(number);
      } else {
        buffers[i] = Cell.bytesOf(arguments[i]);
        values[i] = size;
        size += (buffers[i].length + 16L) & -16;
      }
    }
    if (size == 0) {
      return dispatch(device, function, result, arguments, values);
    }
    try (Scratch scratch = Scratch.of(size)) {
      for (int i = 0; i < buffers.length; i++) {
        if (buffers[i] != null) {
          scratch.bytes().put((int) values[i], buffers[i]);
          values[i] += scratch.address();
        }
      }
      long bits = dispatch(device, function, result, arguments, values);
      for (int i = 0; i < buffers.length; i++) {
        if (buffers[i] != null) {
          scratch.bytes().get((int) (values[i] - scratch.address()), buffers[i]);
        }
      }
      return bits;
    }
  }

  private long dispatch(long device, long function, CType result, Object[] arguments, long[] v) {
    boolean words = arguments.length <= WIDE && result.comesBackAsWord(device != 0);
    for (Object argument : arguments) {
      words &= !CType.isFloating(argument);
    }
    if (!words) {
      return callAny(device, function, CType.kinds(result, arguments), v);
    }
    return device == 0 && arguments.length <= NARROW
        ? callNarrow(function, v[0], v[1], v[2], v[3], v[4], v[5])
        : callDirect(
            device, function, v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7], v[8], v[9], v[10]);
  }

  private long callAny(long device, long function, byte[] kinds, long[] values) {
    Cell words = new Cell(values.length * Long.BYTES);
    words.buffer().asLongBuffer().put(values);
    Cell result = new Cell();
    int status = (int) call(callAny, device, function, kinds, words, result);
    if (status != 0) {
      throw new CurrentDevice.Refused(status);
    }
    return result.asLong();
  }

  /** Calls with up to six words. It allocates nothing, and needs no shim. */
  public long callNarrow(long function, long a, long b, long c, long d, long e, long f) {
    return ffi.call(function, a, b, c, d, e, f);
  }

  /** The path for hot calls: it allocates nothing. The runtime must be loaded. */
  public static long callDirect(
      long device,
      long function,
      long a,
      long b,
      long c,
      long d,
      long e,
      long f,
      long g,
      long h,
      long i,
      long j,
      long k) {
    try {
      return (long) Wide.HANDLE.invokeExact(device, function, a, b, c, d, e, f, g, h, i, j, k);
    } catch (Throwable t) {
      throw Failures.unchecked(t);
    }
  }

  @Override
  public String text(long address) {
    ByteBuffer memory = view(address, Integer.MAX_VALUE - 8);
    int length = 0;
    while (memory.get(length) != 0) {
      length++;
    }
    byte[] bytes = new byte[length];
    memory.get(bytes);
    return CStrings.text(bytes);
  }

  @Override
  public StringArray stringArray(List<byte[]> encoded) {
    int at = encoded.size() * Long.BYTES;
    Scratch memory = Scratch.of(at + encoded.stream().mapToLong(bytes -> bytes.length).sum());
    for (int i = 0; i < encoded.size(); i++) {
      memory.bytes().putLong(i * Long.BYTES, memory.address() + at).put(at, encoded.get(i));
      at += encoded.get(i).length;
    }
    return new StringArray(memory.address(), memory::close);
  }

  @Override
  public long function(String name) {
    return ffi.systemSymbol(name);
  }

  /** Makes later calls through the shim, whose own entry points are too raw to declare. */
  public void attach(Symbols shim) {
    if (callOn == 0) {
      long wide = shim.require("rocm_loader_call_on");
      ffi.attach(shim.require("rocm_loader_bind_jni"));
      callAny = shim.require("rocm_loader_call_any");
      copyUncached = shim.require("rocm_loader_copy_uncached");
      callOn = wide;
    }
  }

  /**
   * Copies bytes of a primitive array past the caches, for a device to read. The collector waits
   * meanwhile. Returns false if the backend cannot.
   */
  public boolean copyUncached(long target, Object array, long offset, long bytes) {
    return ffi.callOnArray(copyUncached, target, array, offset, bytes);
  }

  /** The address of a direct buffer's first byte, whatever its position. */
  public long addressOf(ByteBuffer direct) {
    return ffi.addressOf(direct);
  }

  /** Native memory as a buffer in the machine's byte order. */
  public ByteBuffer view(long address, int size) {
    return ffi.view(address, size);
  }

  /** A view that runs an action once it, and all that was derived from it, is unreachable. */
  public ByteBuffer view(long address, int size, Runnable whenUnreachable) {
    return ffi.view(address, size, whenUnreachable);
  }

  /** Linked on first use: listing devices never needs it. */
  private static final class Wide {
    static final MethodHandle HANDLE = get().ffi.wideCall(get().callOn);
  }
}
