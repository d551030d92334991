package dev.rocmloader.target.internal.file;

import dev.rocmloader.target.Image;
import dev.rocmloader.target.TargetId.Setting;
import dev.rocmloader.target.internal.bundle.Catalog;
import dev.rocmloader.target.internal.bundle.StoredImage;
import dev.rocmloader.target.internal.chips.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Picks the image for a device, or explains why there is none. */
public final class ImageChoice {
  private ImageChoice() {}

  /** Returns its index. */
  public static int select(String name, Catalog file, Target device) {
    return best(name, file, 0, file.images.size(), device);
  }

  /** Returns the index of the best image of each source file that has one for the device. */
  public static List<Integer> selectAll(String name, Catalog file, Target device) {
    List<StoredImage> images = file.images;
    List<Integer> chosen = new ArrayList<>();
    for (int start = 0, end = 0; start < images.size(); start = end) {
      boolean fits = false;
      for (; end < images.size() && images.get(end).unit() == images.get(start).unit(); end++) {
        fits |= images.get(end).target().runsOn(device) && isMachineCode(images.get(end));
      }
      if (fits) {
        chosen.add(best(name, file, start, end, device));
      }
    }
    return chosen.isEmpty() ? List.of(select(name, file, device)) : chosen;
  }

  private static boolean isMachineCode(StoredImage image) {
    Image.Format format = image.format();
    return format == Image.Format.CODE_OBJECT || format == Image.Format.CUBIN;
  }

  private static int best(String name, Catalog file, int start, int end, Target device) {
    StoredImage best = null;
    StoredImage unloadable = null;
    int bestIndex = 0;
    for (int index = start; index < end; index++) {
      StoredImage image = file.images.get(index);
      Target target = image.target();
      boolean fits = target.runsOn(device);
      // Ranking first spares decompressing the images that could not win.
      if (best != null && (!fits || rank(target, device) <= rank(best.target(), device))) {
        continue;
      }
      if (fits || target.equals(Target.UNKNOWN)) {
        if (!isMachineCode(image)) {
          unloadable = unloadable == null ? image : unloadable;
        } else if (fits) {
          best = image;
          bestIndex = index;
        }
      }
    }
    if (best == null) {
      throw new IllegalArgumentException(explain(name, file, device, unloadable));
    }
    best.checkLoadableOn(device);
    return bestIndex;
  }

  private static int rank(Target image, Target device) {
    if (!image.namesChip()) {
      return Integer.MIN_VALUE;
    }
    if (image.isNvidia()) {
      String name = image.processor;
      return image.capability() * 3 + (name.endsWith("a") ? 2 : name.endsWith("f") ? 1 : 0);
    }
    return (image.isGeneric() ? 0 : 100)
        + rank(image.sramecc, device.sramecc)
        + rank(image.xnack, device.xnack);
  }

  /** Where the device's setting is not known, code that runs either way is the safe choice. */
  private static int rank(Setting image, Setting device) {
    return image == Setting.ANY ? 0 : image == device ? 1 : -3;
  }

  private static String explain(
      String name, Catalog file, Target device, @Nullable StoredImage unloadable) {
    List<StoredImage> images = file.images;
    String start = "No image in " + name + " can be loaded on " + device + ". ";
    String compile = "Compile for " + device.processor;
    for (String reason : file.unlisted) {
      start += "It " + reason + ' ';
    }
    if (images.isEmpty()) {
      return file.unlisted.isEmpty() ? start + "It holds no GPU code." : start.strip();
    }
    Set<String> offered = new TreeSet<>();
    for (StoredImage image : images) {
      offered.add(image.target().toString());
    }
    start += "It has: " + String.join(", ", offered) + ". ";
    if (unloadable == null) {
      return start + "Compile for " + device + " too.";
    }
    String image =
        unloadable.target().equals(Target.UNKNOWN)
            ? "One image"
            : "The image for " + unloadable.target();
    return start
        + image
        + switch (unloadable.format()) {
          case BITCODE ->
              " is LLVM bitcode, not machine code. "
                  + compile
                  + " without -fgpu-rdc or -emit-llvm, or link the device code first.";
          case SPIRV ->
              " is SPIR-V, which must be translated to machine code first. %s instead."
                  .formatted(compile);
          case RELOCATABLE ->
              " is an object that has not been linked. Link it with ld.lld -shared.";
          default -> " is neither a code object nor a cubin. " + compile + " again.";
        };
  }
}
