package dev.rocmloader.target;

/** Bytes on the heap. */
final class ArrayStorage extends Storage {
  private final String name;
  private final byte[] bytes;

  ArrayStorage(String name, byte[] bytes) {
    this.name = name;
    this.bytes = bytes;
  }

  @Override
  long size() {
    return bytes.length;
  }

  @Override
  void read(long position, byte[] into, int start, int length) {
    System.arraycopy(bytes, (int) position, into, start, length);
  }

  @Override
  BinaryFormatException fault(long position, String cause) {
    return fault(name, position, cause);
  }
}
