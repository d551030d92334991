package dev.rocmloader.target.internal.bundle;

import dev.rocmloader.target.Container;
import dev.rocmloader.target.Image.Format;
import dev.rocmloader.target.internal.bytes.ByteRange;
import dev.rocmloader.target.internal.chips.Target;
import dev.rocmloader.target.internal.elf.DeviceCode;
import dev.rocmloader.target.internal.elf.Elf;

/**
 * An image where it lies in a file.
 *
 * @param location the archive member and section that it is in, or ""
 * @param unit shared by the images that are one source file's code for different targets
 */
public record StoredImage(
    Target target, ByteRange contents, Container container, String location, int unit) {
  public Format format() {
    return DeviceCode.formatOf(contents);
  }

  /** Checks that an ELF image is whole, and is really code for the device. */
  public void checkLoadableOn(Target device) {
    new Elf(contents).checkComplete();
    Target own = DeviceCode.targetOf(contents);
    if (own.namesChip() && !own.runsOn(device)) {
      throw contents.fault(
          0,
          "the image labelled %s holds code for %s, which does not run on %s"
              .formatted(target, own, device));
    }
  }
}
