package dev.rocmloader.target;

import java.util.ArrayList;
import java.util.List;

/** The images found in a file so far, and what is left of the file's allowances. */
final class Catalog {
  /** A generous estimate of what listing one image keeps on the heap, apart from its location. */
  private static final int BYTES_PER_IMAGE = 256;

  final List<Image> images = new ArrayList<>();
  private final Source source;
  private long heapLeft = Limits.tableBytes();
  private long decompressedLeft;

  Catalog(Source source) {
    this.source = source;
    decompressedLeft = Limits.decompressedBytes(source.contents.size());
  }

  void add(TargetId label, Region contents, Container container, String location) {
    if (images.size() == Limits.IMAGES) {
      throw contents.fault(0, "there are more images than the limit of " + Limits.IMAGES);
    }
    heapLeft -= BYTES_PER_IMAGE + location.length();
    if (heapLeft < 0) {
      throw contents.fault(
          0,
          "listing over "
              + images.size()
              + " images passes the limit of an eighth of the heap; if the file is sound, raise -Xmx");
    }
    TargetId target = label.equals(TargetId.UNKNOWN) ? Image.ownTarget(contents) : label;
    images.add(new Image(source, images.size(), target, contents, container, location));
  }

  void allowDecompressing(long size, Region bundle) {
    if (size < 0 || size > Math.min(Limits.PAYLOAD_BYTES, decompressedLeft)) {
      throw bundle.fault(
          0,
          "a compressed bundle claims to hold "
              + Long.toUnsignedString(size)
              + " bytes, over the limit of 16 GiB for one bundle, or of 256 MiB plus 1000 times the"
              + " file's size for all");
    }
    decompressedLeft -= size;
  }
}
