package dev.rocmloader.target.internal.bundle;

import dev.rocmloader.target.Container;
import dev.rocmloader.target.internal.bytes.ByteRange;
import dev.rocmloader.target.internal.bytes.Limits;
import dev.rocmloader.target.internal.chips.Target;
import dev.rocmloader.target.internal.elf.DeviceCode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The images found in a file so far, and what is left of the file's allowances. */
public final class Catalog {
  /** A generous estimate of what listing one image keeps on the heap, apart from its location. */
  private static final int BYTES_PER_IMAGE = 256;

  public final List<StoredImage> images = new ArrayList<>();

  /** Why some of the file's GPU code is not among the images, as the rest of a sentence. */
  public final Set<String> unlisted = new LinkedHashSet<>();

  private final Set<Target> inUnit = new HashSet<>();
  private int unit;
  private long heapLeft = Limits.tableBytes();
  private long decompressedLeft;

  public Catalog(long fileSize) {
    decompressedLeft = Limits.decompressedBytes(fileSize);
  }

  /** Says that the images from here on come from another source file. */
  public void startUnit() {
    unit++;
    inUnit.clear();
  }

  public void add(Target label, ByteRange contents, Container container, String location) {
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
    Target target = label.equals(Target.UNKNOWN) ? DeviceCode.targetOf(contents) : label;
    // Nothing else shows where one file's OffloadBinaries end.
    if (inUnit.contains(target) && container == Container.OFFLOAD_BINARY) {
      startUnit();
    }
    inUnit.add(target);
    images.add(new StoredImage(target, contents, container, location, unit));
  }

  void allowDecompressing(long size, ByteRange bundle) {
    if (size < 0 || size > Math.min(Limits.PAYLOAD_BYTES, decompressedLeft)) {
      throw bundle.fault(
          0,
          ("a compressed bundle claims to hold %s bytes, over the limit of 16 GiB for one bundle,"
                  + " or of 256 MiB plus 1000 times the file's size for all")
              .formatted(Long.toUnsignedString(size)));
    }
    decompressedLeft -= size;
  }
}
