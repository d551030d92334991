package dev.rocmloader.hip;

import dev.rocmloader.hip.internal.DeviceCalls;
import java.util.concurrent.CompletableFuture;

/**
 * Memory that a device can address, and that a kernel can take as a pointer.
 *
 * <p>A copy starts at the first byte of both sides, and its size is that of the host data or of the
 * source buffer; use slices for anything else. One that does not fit throws {@link
 * IndexOutOfBoundsException}. Uploads and downloads take their turn on a stream, the default one if
 * none is named, and return when they are done.
 */
public abstract sealed class GpuBuffer implements AutoCloseable permits DeviceBuffer, HostBuffer {
  final Resource memory;

  /** For kernels. */
  final long address;

  /** For copies. It differs from the address only for registered memory. */
  final long copyAddress;

  private final long size;
  private final Runnable close;

  GpuBuffer(Resource memory, long address, long copyAddress, long size, Runnable close) {
    this.memory = memory;
    this.address = address;
    this.copyAddress = copyAddress;
    this.size = size;
    this.close = close;
  }

  /** Returns the device that the memory belongs to. */
  public final Device device() {
    return memory.session.device;
  }

  /** Returns the size in bytes. */
  public final long size() {
    return size;
  }

  /** Returns the address on the device, for other libraries. It is valid until the close. */
  public final long address() {
    memory.checkOpen();
    return address;
  }

  /** Returns a view of part of this buffer. It ends with the buffer; closing it does nothing. */
  public abstract GpuBuffer slice(long offset, long bytes);

  /** Enqueues a copy of another buffer, which may be another device's, into this one. */
  public final void copyFrom(GpuBuffer source, GpuStream stream) {
    checkFits(source.size);
    if (stream.session != source.memory.session) {
      checkStream(stream);
    }
    if (source.memory == memory && Math.abs(source.address - address) < source.size) {
      throw new IllegalArgumentException("The source and the target of a copy overlap.");
    }
    DeviceCalls calls = stream.session.calls;
    stream.submit(
        handle -> {
          if (source.size > 0) {
            calls.copy(copyAddress, source.copyAddress, source.size, handle);
          }
        },
        memory,
        source.memory);
  }

  /** Copies another buffer into this one, and waits. */
  public final void copyFrom(GpuBuffer source) {
    GpuStream stream = device().defaultStream();
    if (source.device() != device()) {
      stream.waitFor(source.device().defaultStream());
    }
    copyFrom(source, stream);
    stream.synchronize();
  }

  /** Enqueues setting every byte to the low 8 bits of a value. */
  public final void fill8(int value, GpuStream stream) {
    fill(1, value & 0xff, stream);
  }

  /** Enqueues setting every two bytes to the low 16 bits of a value. */
  public final void fill16(int value, GpuStream stream) {
    fill(2, value & 0xffff, stream);
  }

  /** Enqueues setting every four bytes to a value. */
  public final void fill32(int value, GpuStream stream) {
    fill(4, value, stream);
  }

  /** Enqueues a copy from the host. The data is read before this returns, so it may be reused. */
  public final CompletableFuture<Void> uploadAsync(HostData data, GpuStream stream) {
    return transfer(data, stream, true).start();
  }

  /**
   * Enqueues a copy to the host. The data has arrived once the future is done, or the stream has
   * been synchronised.
   */
  public final CompletableFuture<Void> downloadAsync(HostData data, GpuStream stream) {
    return transfer(data, stream, false).start();
  }

  /** Copies host data into this buffer. */
  public final void upload(HostData data, GpuStream stream) {
    transfer(data, stream, true).run();
  }

  /** Copies host data into this buffer. */
  public final void upload(HostData data) {
    upload(data, device().defaultStream());
  }

  /** Copies an array into this buffer. */
  public final void upload(byte[] array) {
    upload(HostData.of(array));
  }

  /** Copies an array into this buffer. */
  public final void upload(byte[] array, GpuStream stream) {
    upload(HostData.of(array), stream);
  }

  /** Copies an array into this buffer. */
  public final void upload(short[] array) {
    upload(HostData.of(array));
  }

  /** Copies an array into this buffer. */
  public final void upload(short[] array, GpuStream stream) {
    upload(HostData.of(array), stream);
  }

  /** Copies an array into this buffer. */
  public final void upload(int[] array) {
    upload(HostData.of(array));
  }

  /** Copies an array into this buffer. */
  public final void upload(int[] array, GpuStream stream) {
    upload(HostData.of(array), stream);
  }

  /** Copies an array into this buffer. */
  public final void upload(long[] array) {
    upload(HostData.of(array));
  }

  /** Copies an array into this buffer. */
  public final void upload(long[] array, GpuStream stream) {
    upload(HostData.of(array), stream);
  }

  /** Copies an array into this buffer. */
  public final void upload(float[] array) {
    upload(HostData.of(array));
  }

  /** Copies an array into this buffer. */
  public final void upload(float[] array, GpuStream stream) {
    upload(HostData.of(array), stream);
  }

  /** Copies an array into this buffer. */
  public final void upload(double[] array) {
    upload(HostData.of(array));
  }

  /** Copies an array into this buffer. */
  public final void upload(double[] array, GpuStream stream) {
    upload(HostData.of(array), stream);
  }

  /** Fills host data from this buffer. */
  public final void download(HostData data, GpuStream stream) {
    transfer(data, stream, false).run();
  }

  /** Fills host data from this buffer. */
  public final void download(HostData data) {
    download(data, device().defaultStream());
  }

  /** Fills an array from this buffer. */
  public final void download(byte[] array) {
    download(HostData.of(array));
  }

  /** Fills an array from this buffer. */
  public final void download(byte[] array, GpuStream stream) {
    download(HostData.of(array), stream);
  }

  /** Fills an array from this buffer. */
  public final void download(short[] array) {
    download(HostData.of(array));
  }

  /** Fills an array from this buffer. */
  public final void download(short[] array, GpuStream stream) {
    download(HostData.of(array), stream);
  }

  /** Fills an array from this buffer. */
  public final void download(int[] array) {
    download(HostData.of(array));
  }

  /** Fills an array from this buffer. */
  public final void download(int[] array, GpuStream stream) {
    download(HostData.of(array), stream);
  }

  /** Fills an array from this buffer. */
  public final void download(long[] array) {
    download(HostData.of(array));
  }

  /** Fills an array from this buffer. */
  public final void download(long[] array, GpuStream stream) {
    download(HostData.of(array), stream);
  }

  /** Fills an array from this buffer. */
  public final void download(float[] array) {
    download(HostData.of(array));
  }

  /** Fills an array from this buffer. */
  public final void download(float[] array, GpuStream stream) {
    download(HostData.of(array), stream);
  }

  /** Fills an array from this buffer. */
  public final void download(double[] array) {
    download(HostData.of(array));
  }

  /** Fills an array from this buffer. */
  public final void download(double[] array, GpuStream stream) {
    download(HostData.of(array), stream);
  }

  /** Frees the memory, after the work that may use it. Closing again does nothing. */
  @Override
  public final void close() {
    close.run();
  }

  @Override
  public final String toString() {
    return getClass().getSimpleName() + "[" + size + " bytes, device " + device().ordinal() + "]";
  }

  final void checkSlice(long offset, long bytes) {
    memory.checkOpen();
    if (offset < 0 || bytes < 0 || bytes > size - offset) {
      throw new IndexOutOfBoundsException(
          "Cannot take " + bytes + " bytes at offset " + offset + " of " + this + ".");
    }
  }

  private void fill(int width, int value, GpuStream stream) {
    checkStream(stream);
    if (size % width != 0 || address % width != 0) {
      throw new IllegalArgumentException(
          "A fill of "
              + 8 * width
              + " bits needs a size and an offset that are multiples of "
              + width
              + "; got "
              + this
              + " at an offset of "
              + address % width
              + " modulo that.");
    }
    DeviceCalls calls = stream.session.calls;
    stream.submit(
        handle -> {
          if (size > 0) {
            calls.driver().fill(calls, address, width, value, size / width, handle);
          }
        },
        memory);
  }

  private Transfer transfer(HostData data, GpuStream stream, boolean upload) {
    memory.checkOpen();
    checkFits(data.size());
    checkStream(stream);
    if (!upload && !data.writable) {
      throw new IllegalArgumentException("Cannot download into read-only memory.");
    }
    return new Transfer(this, data, stream, upload);
  }

  private void checkFits(long bytes) {
    if (bytes > size) {
      throw new IndexOutOfBoundsException(
          "A copy of " + bytes + " bytes does not fit " + this + ".");
    }
  }

  private void checkStream(GpuStream stream) {
    stream.checkSameDevice(memory.session, "buffer");
  }
}
