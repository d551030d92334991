package dev.rocmloader.target;

/** Bytes that can be read at any position, from any thread. */
abstract class Storage {
  abstract long size();

  /** Fills part of an array. The caller has checked that the range exists. */
  abstract void read(long position, byte[] into, int start, int length);

  abstract BinaryFormatException fault(long position, String cause);

  static BinaryFormatException fault(String source, long position, String cause) {
    return new BinaryFormatException(
        "Cannot read " + source + " at offset " + position + ": " + cause + ".", position);
  }
}
