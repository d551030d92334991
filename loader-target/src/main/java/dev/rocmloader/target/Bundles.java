package dev.rocmloader.target;

import dev.rocmloader.target.TargetId.Setting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes images into containers that LLVM's tools and HIP accept. The same images always give the
 * same bytes, whatever the map's order.
 *
 * <p>Each method throws {@link IllegalArgumentException} if there is no image, an image is empty or
 * is itself a container, or a code object was built for another target than its key.
 */
public final class Bundles {
  /** An image that has been checked. */
  static final class Entry implements Comparable<Entry> {
    final TargetId target;
    final byte[] bytes;
    final Image.Format format;

    private Entry(TargetId target, byte[] bytes) {
      this.target = target;
      this.bytes = bytes;
      Region contents = new Region(new ArrayStorage("the image for " + target, bytes));
      format = Image.formatOf(contents);
      Magic magic = Magic.of(contents);
      if (target.equals(TargetId.UNKNOWN) || bytes.length == 0) {
        throw refusal(bytes.length == 0 ? "it is empty." : "it needs a target.");
      }
      if (magic == Magic.BUNDLE
          || magic == Magic.COMPRESSED_BUNDLE
          || magic == Magic.OFFLOAD_BINARY) {
        throw refusal("it is a container already. Take its images out with GpuBinary.");
      }
      TargetId own = Image.ownTarget(contents);
      if (own.namesChip() && !own.runsOn(target)) {
        throw refusal("it was built for " + own + ".");
      }
    }

    private IllegalArgumentException refusal(String reason) {
      return new IllegalArgumentException("Cannot bundle the image for " + target + ": " + reason);
    }

    String id() {
      return EntryId.of(target, format);
    }

    /** Older runtimes take the first entry that fits, so the most specific comes first. */
    @Override
    public int compareTo(Entry other) {
      int order = Integer.compare(breadth(), other.breadth());
      return order != 0 ? order : target.toString().compareTo(other.target.toString());
    }

    private int breadth() {
      return (!target.namesChip() ? 6 : target.isGeneric() ? 3 : 0)
          + (target.sramecc() == Setting.ANY ? 1 : 0)
          + (target.xnack() == Setting.ANY ? 1 : 0);
    }
  }

  private Bundles() {}

  /** Returns an offload bundle, which every HIP version loads. */
  public static byte[] bundle(Map<TargetId, byte[]> images) {
    return OffloadBundle.write(entries(images));
  }

  /** Returns a bundle compressed with zstd, in format version 2. */
  public static byte[] compressedBundle(Map<TargetId, byte[]> images) {
    return CompressedBundle.write(bundle(images));
  }

  /** Returns OffloadBinary version 1, as LLVM's new offload driver takes it. */
  public static byte[] offloadBinary(Map<TargetId, byte[]> images) {
    return OffloadBinary.write(entries(images));
  }

  /**
   * Writes images of an open {@link GpuBinary} into another kind of container.
   *
   * @throws IllegalArgumentException also if two images have the same target, as those of a
   *     library's source files do, or if the container is {@link Container#NONE} for several
   */
  public static byte[] convert(List<Image> images, Container container) {
    Map<TargetId, byte[]> byTarget = new HashMap<>();
    for (Image image : images) {
      if (byTarget.put(image.target(), image.bytes()) != null) {
        throw new IllegalArgumentException(
            "Cannot convert "
                + image
                + ": an earlier image has the same target, and a container"
                + " holds one for each. Convert each source file's images on their own.");
      }
    }
    if (container == Container.NONE && images.size() != 1) {
      throw new IllegalArgumentException(
          "Cannot write " + images.size() + " images without a container. Select one.");
    }
    return switch (container) {
      case NONE -> byTarget.values().iterator().next();
      case BUNDLE -> bundle(byTarget);
      case COMPRESSED_BUNDLE -> compressedBundle(byTarget);
      case OFFLOAD_BINARY -> offloadBinary(byTarget);
    };
  }

  private static List<Entry> entries(Map<TargetId, byte[]> images) {
    if (images.isEmpty() || images.size() >= Limits.BUNDLE_ENTRIES) {
      throw new IllegalArgumentException(
          "Cannot bundle "
              + images.size()
              + " images. Give 1 to "
              + (Limits.BUNDLE_ENTRIES - 1)
              + ".");
    }
    List<Entry> entries = new ArrayList<>();
    for (Map.Entry<TargetId, byte[]> image : images.entrySet()) {
      entries.add(new Entry(image.getKey(), image.getValue()));
    }
    Collections.sort(entries);
    return entries;
  }

  static byte[] allocate(long size) {
    if (size > Integer.MAX_VALUE - 8) {
      throw new IllegalArgumentException(
          "Cannot write a container of " + size + " bytes, over 2 GiB. Split the targets.");
    }
    return new byte[(int) size];
  }
}
