package dev.rocmloader.core.internal.ffi;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * How to make a device current for the length of a call: the shim's {@code rocm_loader_device}.
 * That happens inside the native call, since a virtual thread may change OS threads between two.
 */
public final class CurrentDevice {
  private static final int ZERO_IS_UNSET = 1;
  private static final int FORGETS_ERRORS = 2;
  private static final int RELAXES_CAPTURE = 4;
  private static final int FLAGS_OFFSET = 3 * Long.BYTES;

  private final ByteBuffer struct =
      ByteBuffer.allocateDirect(6 * Long.BYTES).order(ByteOrder.nativeOrder());
  private final long address;

  /**
   * Describes a device.
   *
   * @param get the address of a function such as {@code hipGetDevice}
   * @param set the address of its counterpart
   * @param wanted what {@code set} takes for this device
   * @param zeroIsUnset whether a current value of 0 means none, and so is not put back
   */
  public CurrentDevice(long get, long set, long wanted, boolean zeroIsUnset) {
    this(get, set, wanted, zeroIsUnset ? ZERO_IS_UNSET : 0, 0);
  }

  private CurrentDevice(long get, long set, long wanted, int flags, long forget) {
    struct.putLong(get).putLong(set).putLong(wanted).putLong(flags).putLong(forget);
    address = LocalProcess.get().addressOf(struct);
  }

  /**
   * Describes a device whose runtime keeps each OS thread's last error, where the next library
   * would take it for its own.
   *
   * @param get 0 if the device is always current
   * @param forget the address of a function that clears the error, such as {@code hipGetLastError}
   */
  public static CurrentDevice forgettingErrors(long get, long set, long wanted, long forget) {
    return new CurrentDevice(get, set, wanted, FORGETS_ERRORS, forget);
  }

  /**
   * The same device, for calls that must neither fail nor do harm while a stream is being captured.
   *
   * @param exchange the address of a function such as {@code hipThreadExchangeStreamCaptureMode}
   */
  public CurrentDevice sparingCaptures(long exchange) {
    CurrentDevice copy = new CurrentDevice(0, 0, 0, 0, 0);
    copy.struct.putLong(exchange).put(0, struct, 0, 5 * Long.BYTES);
    copy.struct.putLong(FLAGS_OFFSET, struct.getLong(FLAGS_OFFSET) | RELAXES_CAPTURE);
    return copy;
  }

  public long address() {
    return address;
  }

  /** The device did not become current, and the function has no status to say so with. */
  public static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public final int status;

    Refused(int status) {
      super("The device could not be made current: status " + status);
      this.status = status;
    }
  }
}
