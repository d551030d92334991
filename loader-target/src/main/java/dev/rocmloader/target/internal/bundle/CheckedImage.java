package dev.rocmloader.target.internal.bundle;

import dev.rocmloader.target.Image;
import dev.rocmloader.target.TargetId.Setting;
import dev.rocmloader.target.internal.bytes.ByteRange;
import dev.rocmloader.target.internal.bytes.Magic;
import dev.rocmloader.target.internal.chips.Target;
import dev.rocmloader.target.internal.elf.DeviceCode;

/** An image that is fit to be written into a container. */
public final class CheckedImage implements Comparable<CheckedImage> {
  final Target target;
  final byte[] bytes;
  final Image.Format format;

  public CheckedImage(Target target, byte[] bytes) {
    this.target = target;
    this.bytes = bytes;
    ByteRange contents = ByteRange.of("the image for " + target, bytes);
    format = DeviceCode.formatOf(contents);
    Magic magic = Magic.of(contents);
    if (target.equals(Target.UNKNOWN) || bytes.length == 0) {
      throw refusal(bytes.length == 0 ? "it is empty." : "it needs a target.");
    }
    if (magic == Magic.BUNDLE
        || magic == Magic.COMPRESSED_BUNDLE
        || magic == Magic.OFFLOAD_BINARY) {
      throw refusal("it is a container already. Take its images out with GpuBinary.");
    }
    Target own = DeviceCode.targetOf(contents);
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
  public int compareTo(CheckedImage other) {
    int order = Integer.compare(breadth(), other.breadth());
    return order != 0 ? order : target.toString().compareTo(other.target.toString());
  }

  private int breadth() {
    return (!target.namesChip() ? 6 : target.isGeneric() ? 3 : 0)
        + (target.sramecc == Setting.ANY ? 1 : 0)
        + (target.xnack == Setting.ANY ? 1 : 0);
  }

  /** Room for a container of images. */
  static byte[] allocate(long size) {
    if (size > Integer.MAX_VALUE - 8) {
      throw new IllegalArgumentException(
          "Cannot write a container of " + size + " bytes, over 2 GiB. Split the targets.");
    }
    return new byte[(int) size];
  }
}
