package dev.rocmloader.target;

import dev.rocmloader.target.internal.bundle.CheckedImage;
import dev.rocmloader.target.internal.bundle.CompressedBundle;
import dev.rocmloader.target.internal.bundle.OffloadBinary;
import dev.rocmloader.target.internal.bundle.OffloadBundle;
import dev.rocmloader.target.internal.bytes.Limits;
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
            ("Cannot convert %s: an earlier image has the same target, and a container holds one"
                    + " for each. Convert each source file's images on their own.")
                .formatted(image));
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

  private static List<CheckedImage> entries(Map<TargetId, byte[]> images) {
    if (images.isEmpty() || images.size() >= Limits.BUNDLE_ENTRIES) {
      throw new IllegalArgumentException(
          "Cannot bundle %s images. Give 1 to %s."
              .formatted(images.size(), Limits.BUNDLE_ENTRIES - 1));
    }
    List<CheckedImage> entries = new ArrayList<>();
    for (Map.Entry<TargetId, byte[]> image : images.entrySet()) {
      entries.add(new CheckedImage(image.getKey().target, image.getValue()));
    }
    Collections.sort(entries);
    return entries;
  }
}
