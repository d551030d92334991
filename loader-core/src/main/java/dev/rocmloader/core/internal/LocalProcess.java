package dev.rocmloader.core.internal;

import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Native calls and memory in this JVM. */
public final class LocalProcess implements NativeProcess {
  private static final int NARROW = 6;
  private static final int WIDE = 11;
  private static volatile @Nullable LocalProcess instance;

  private final Ffi ffi;
  private final List<NativeFile> stored = new ArrayList<>();
  private volatile long callOn;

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
  public long call(long function, Object... arguments) {
    return callOn(0, function, arguments);
  }

  /**
   * As {@link #call}, with the device of a {@code rocm_loader_device} current, unless that is 0.
   */
  public long callOn(long device, long function, Object... arguments) {
    long[] values = new long[WIDE];
    byte[][] buffers = new byte[arguments.length][];
    long size = 0;
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof Number number) {
        values[i] = number.longValue();
      } else {
        buffers[i] = Cell.bytesOf(arguments[i]);
        values[i] = size;
        size += (buffers[i].length + 16L) & -16;
      }
    }
    if (size == 0) {
      return invoke(device, function, values, arguments.length);
    }
    try (Scratch scratch = Scratch.of(size)) {
      for (int i = 0; i < buffers.length; i++) {
        if (buffers[i] != null) {
          scratch.bytes().put((int) values[i], buffers[i]);
          values[i] += scratch.address();
        }
      }
      long result = invoke(device, function, values, arguments.length);
      for (int i = 0; i < buffers.length; i++) {
        if (buffers[i] != null) {
          scratch.bytes().get((int) (values[i] - scratch.address()), buffers[i]);
        }
      }
      return result;
    }
  }

  private long invoke(long device, long function, long[] v, int count) {
    return device == 0 && count <= NARROW
        ? ffi.call(function, v[0], v[1], v[2], v[3], v[4], v[5])
        : callDirect(
            device, function, v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7], v[8], v[9], v[10]);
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
  public StringArray strings(Collection<String> texts) {
    List<byte[]> encoded = texts.stream().map(CStrings::of).toList();
    int at = encoded.size() * Long.BYTES;
    Scratch memory = Scratch.of(at + encoded.stream().mapToLong(bytes -> bytes.length).sum());
    for (int i = 0; i < encoded.size(); i++) {
      memory.bytes().putLong(i * Long.BYTES, memory.address() + at).put(at, encoded.get(i));
      at += encoded.get(i).length;
    }
    return new StringArray(memory.address(), memory::close);
  }

  @Override
  public long loaderFunction(String name) {
    return ffi.systemSymbol(name);
  }

  @Override
  public String store(String name, byte[] image) {
    NativeFile file = NativeFile.of(name, image, false);
    stored.add(file);
    return file.path();
  }

  /** Ends a load, which runs under the process-wide lock. */
  void finishLoading(boolean inUse) {
    for (NativeFile file : stored) {
      if (inUse) {
        file.unlink();
      } else {
        file.close();
      }
    }
    stored.clear();
  }

  void attach(Shim shim) {
    if (callOn == 0) {
      long wide = shim.address(ShimFunction.rocm_loader_call_on);
      ffi.attach(shim.address(ShimFunction.rocm_loader_bind_jni));
      callOn = wide;
    }
  }

  Ffi ffi() {
    return ffi;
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
