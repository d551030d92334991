package dev.rocmloader.hip;

import dev.rocmloader.core.NativeHandle;
import dev.rocmloader.hip.internal.copy.AsyncTransfer;
import dev.rocmloader.hip.internal.copy.BufferCopies;
import dev.rocmloader.hip.internal.copy.PitchedCopies;
import dev.rocmloader.hip.internal.copy.Transfer;
import dev.rocmloader.hip.internal.memory.Region;
import dev.rocmloader.hsa.internal.struct.Struct;
import java.lang.reflect.Array;
import java.util.concurrent.CompletableFuture;

/**
 * Memory that a device can address, and that a kernel can take as a pointer.
 *
 * <p>Calls on buffers give what they would give if each ran to its end in turn, whichever streams
 * and devices they name. Where two conflict, the later one waits on the device. Readers of one
 * buffer, and writers of separate slices, do not wait for each other.
 *
 * <p>A copy starts at the first byte of both sides, and its size is that of the host data or of the
 * source buffer; use slices for anything else. One that does not fit throws {@link
 * IndexOutOfBoundsException}. Uploads and downloads take their turn on a stream, the default one if
 * none is named, and return when they are done. A download into a new array throws {@link
 * IllegalStateException} unless the buffer holds a whole number of its elements, and no more than
 * an array can.
 */
public abstract sealed class GpuBuffer implements AutoCloseable, NativeHandle
    permits DeviceBuffer, HostBuffer {
  final Region region;

  private final Device device;

  GpuBuffer(Device device, Region region) {
    this.device = device;
    this.region = region;
  }

  /** Returns the device that the memory belongs to. */
  public final Device device() {
    return device;
  }

  /** Returns the size in bytes. */
  public final long size() {
    return region.size;
  }

  /**
   * Returns the address on the device, for other libraries. It waits until a new buffer holds its
   * zeros or its upload. The address is valid until the close, which from now on waits for all of
   * the device's work, as any of it may have been given the address.
   */
  public final long address() {
    return region.expose();
  }

  /** Returns the {@link #address}. */
  @Override
  public final long handle() {
    return address();
  }

  /** Returns a view of part of this buffer. It ends with the buffer; closing it does nothing. */
  public abstract GpuBuffer slice(long offset, long bytes);

  /**
   * Returns a view that orders nothing: its work neither waits for other work on the buffer, nor is
   * waited for. It is for kernels that talk to each other, and is best taken before they start,
   * since it waits until a new buffer holds its zeros or its upload. It ends with the buffer.
   */
  public abstract GpuBuffer unordered();

  /**
   * Returns a view that fits any pointer. A buffer that {@link Device#upload} made from numbers or
   * records remembers their type, as its slices do, and a kernel that declares another refuses it.
   * The view ends with the buffer.
   */
  public abstract GpuBuffer untyped();

  /** Enqueues a copy of another buffer, which may be another device's, into this one. */
  public final void copyFrom(GpuBuffer source, GpuStream stream) {
    BufferCopies.copy(region, source.region, stream.engine);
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

  /** Enqueues a copy of rows of another buffer, or of this one, into this one. */
  public final void copyFrom(GpuBuffer source, PitchedCopy rows, GpuStream stream) {
    PitchedCopies.copy(region, rows.target, source.region, rows.source, stream.engine);
  }

  /** Copies rows of host data into this buffer. */
  public final void upload(HostData data, PitchedCopy rows, GpuStream stream) {
    PitchedCopies.upload(
        device.memory(), region, rows.target, data.memory, rows.source, stream.engine);
  }

  /** Copies rows of this buffer into host data, and leaves the rest of that as it is. */
  public final void download(HostData data, PitchedCopy rows, GpuStream stream) {
    PitchedCopies.download(
        device.memory(), region, rows.source, data.memory, rows.target, stream.engine);
  }

  /** Enqueues setting every byte to the low 8 bits of a value. */
  public final void fill8(int value, GpuStream stream) {
    BufferCopies.fill(region, 1, value & 0xff, stream.engine);
  }

  /** Enqueues setting every two bytes to the low 16 bits of a value. */
  public final void fill16(int value, GpuStream stream) {
    BufferCopies.fill(region, 2, value & 0xffff, stream.engine);
  }

  /** Enqueues setting every four bytes to a value. */
  public final void fill32(int value, GpuStream stream) {
    BufferCopies.fill(region, 4, value, stream.engine);
  }

  /** Enqueues a copy from the host. The data is read before this returns, so it may be reused. */
  public final CompletableFuture<Void> uploadAsync(HostData data, GpuStream stream) {
    return AsyncTransfer.start(
        Transfer.upload(device.memory(), region, data.memory, stream.engine));
  }

  /**
   * Enqueues a copy to the host. The data has arrived once the future is done, or the stream has
   * been synchronised.
   *
   * @throws IllegalArgumentException if the data is in a confined arena
   */
  public final CompletableFuture<Void> downloadAsync(HostData data, GpuStream stream) {
    return AsyncTransfer.start(
        Transfer.download(device.memory(), region, data.memory, stream.engine));
  }

  /** Copies host data into this buffer. */
  public final void upload(HostData data, GpuStream stream) {
    Transfer.upload(device.memory(), region, data.memory, stream.engine).run();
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

  /** Copies an array of records into this buffer, as {@link HostData#of(Record[])} lays it out. */
  public final void upload(Record[] array) {
    upload(HostData.of(array));
  }

  /** Copies an array of records into this buffer, as {@link HostData#of(Record[])} lays it out. */
  public final void upload(Record[] array, GpuStream stream) {
    upload(HostData.of(array), stream);
  }

  /** Fills host data from this buffer. */
  public final void download(HostData data, GpuStream stream) {
    Transfer.download(device.memory(), region, data.memory, stream.engine).run();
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

  /** Fills an array with new records from this buffer. */
  public final void download(Record[] array) {
    download(HostData.of(array));
  }

  /** Fills an array with new records from this buffer. */
  public final void download(Record[] array, GpuStream stream) {
    download(HostData.of(array), stream);
  }

  /** Returns the whole buffer as a new array. */
  public final byte[] downloadBytes() {
    return downloadBytes(device.defaultStream());
  }

  /** Returns the whole buffer as a new array. */
  public final byte[] downloadBytes(GpuStream stream) {
    byte[] array = new byte[region.count(Byte.BYTES)];
    download(array, stream);
    return array;
  }

  /** Returns the whole buffer as a new array. */
  public final short[] downloadShorts() {
    return downloadShorts(device.defaultStream());
  }

  /** Returns the whole buffer as a new array. */
  public final short[] downloadShorts(GpuStream stream) {
    short[] array = new short[region.count(Short.BYTES)];
    download(array, stream);
    return array;
  }

  /** Returns the whole buffer as a new array. */
  public final int[] downloadInts() {
    return downloadInts(device.defaultStream());
  }

  /** Returns the whole buffer as a new array. */
  public final int[] downloadInts(GpuStream stream) {
    int[] array = new int[region.count(Integer.BYTES)];
    download(array, stream);
    return array;
  }

  /** Returns the whole buffer as a new array. */
  public final long[] downloadLongs() {
    return downloadLongs(device.defaultStream());
  }

  /** Returns the whole buffer as a new array. */
  public final long[] downloadLongs(GpuStream stream) {
    long[] array = new long[region.count(Long.BYTES)];
    download(array, stream);
    return array;
  }

  /** Returns the whole buffer as a new array. */
  public final float[] downloadFloats() {
    return downloadFloats(device.defaultStream());
  }

  /** Returns the whole buffer as a new array. */
  public final float[] downloadFloats(GpuStream stream) {
    float[] array = new float[region.count(Float.BYTES)];
    download(array, stream);
    return array;
  }

  /** Returns the whole buffer as a new array. */
  public final double[] downloadDoubles() {
    return downloadDoubles(device.defaultStream());
  }

  /** Returns the whole buffer as a new array. */
  public final double[] downloadDoubles(GpuStream stream) {
    double[] array = new double[region.count(Double.BYTES)];
    download(array, stream);
    return array;
  }

  /** Returns the whole buffer as a new array of records. */
  public final <R extends Record> R[] downloadRecords(Class<R> type) {
    return downloadRecords(type, device.defaultStream());
  }

  /** Returns the whole buffer as a new array of records. */
  public final <R extends Record> R[] downloadRecords(Class<R> type, GpuStream stream) {
    @SuppressWarnings("unchecked") // It is made from that very class.
    R[] array = (R[]) Array.newInstance(type, region.count(Struct.of(type).size()));
    download(array, stream);
    return array;
  }

  /**
   * Waits for the work that was given this buffer, and frees it. Registered and borrowed memory,
   * and a buffer whose {@link #address} was taken, wait for all of the device's work. Closing again
   * does nothing.
   */
  @Override
  public final void close() {
    region.close();
  }

  @Override
  public final String toString() {
    return region.toString();
  }
}
