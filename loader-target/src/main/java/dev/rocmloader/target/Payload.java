package dev.rocmloader.target;

import org.jspecify.annotations.Nullable;

/** The data in a compressed bundle, decompressed no further than it is read. */
final class Payload extends Storage {
  /** Enough for the entry table of a bundle with 200 targets. */
  private static final int HEAD_SIZE = 16 << 10;

  private final CompressedBundle bundle;
  private final PayloadCache cache;
  private byte @Nullable [] head;

  Payload(CompressedBundle bundle, PayloadCache cache) {
    this.bundle = bundle;
    this.cache = cache;
    head = bundle.head(HEAD_SIZE);
  }

  /** Ends the listing. From here on, whatever is read has passed the checksum. */
  void dropHead() {
    head = null;
  }

  @Override
  long size() {
    return bundle.decompressedSize;
  }

  @Override
  void read(long position, byte[] into, int start, int length) {
    if (head != null && position + length <= head.length) {
      System.arraycopy(head, (int) position, into, start, length);
    } else {
      cache.read(bundle, position, into, start, length);
    }
  }

  @Override
  BinaryFormatException fault(long position, String cause) {
    return bundle.fault("at byte " + position + " of the decompressed bundle, " + cause);
  }
}
