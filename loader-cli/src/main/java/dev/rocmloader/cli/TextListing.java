package dev.rocmloader.cli;

import dev.rocmloader.target.Container;
import dev.rocmloader.target.Image;
import dev.rocmloader.target.KernelArgument;
import dev.rocmloader.target.KernelInfo;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Images and kernels as tables. */
final class TextListing {
  /** Each heading is as wide as its column, so that rows can be written as they are read. */
  private static final List<String> HEADINGS =
      List.of("SGPRS", "VGPRS", "AGPRS", "SPILLS", "   LDS", "SCRATCH", "KERNARG", "WAVE", "BLOCK");

  private static final String NEW_LINE = System.lineSeparator();

  private final Listing listing;
  private final StringBuilder text;
  private final boolean withArguments;

  TextListing(Listing listing, boolean withArguments) {
    this.listing = listing;
    this.text = listing.text;
    this.withArguments = withArguments;
  }

  void writeImages(List<Image> images, List<Path> files) {
    TextTable table =
        new TextTable(
            "N", "TARGET", "CONTAINER", "FORMAT", "BYTES", files.isEmpty() ? "LOCATION" : "FILE");
    for (int i = 0; i < images.size(); i++) {
      Image image = images.get(i);
      // A compressed image's format is not in any header.
      boolean compressed = image.container() == Container.COMPRESSED_BUNDLE;
      String location = image.location().isEmpty() ? "-" : image.location();
      table.row(
          i,
          image.target(),
          Listing.word(image.container()),
          compressed ? "-" : Listing.word(image.format()),
          image.size(),
          files.isEmpty() ? location : files.get(i));
    }
    text.append(table);
  }

  void writeKernels(List<Image> images) {
    for (int i = 0; i < images.size(); i++) {
      List<KernelInfo> kernels = listing.readKernels(images, i);
      Map<String, String> signatures =
          new TreeMap<>(Listing.signatures(images.get(i), withArguments));
      text.append(NEW_LINE).append("Image ").append(i).append(", ").append(images.get(i).target());
      text.append(kernels.isEmpty() && signatures.isEmpty() ? ", lists no kernels." : ":")
          .append(NEW_LINE);
      if (!kernels.isEmpty()) {
        text.append(String.join("  ", HEADINGS)).append("  KERNEL").append(NEW_LINE);
      }
      for (KernelInfo kernel : kernels) {
        kernel(kernel, Listing.signature(signatures, kernel, withArguments));
        signatures.remove(kernel.name());
        listing.flushIfFull();
      }
      signatures.values().forEach(signature -> line("    " + signature)); // Those of a cubin.
      listing.flushIfFull();
    }
  }

  private void kernel(KernelInfo kernel, @Nullable String signature) {
    long spills = (long) kernel.sgprSpills().orElse(-1) + kernel.vgprSpills().orElse(0);
    long[] figures = {
      kernel.sgprs().orElse(-1),
      kernel.vgprs(),
      kernel.agprs(),
      spills,
      kernel.lds(),
      kernel.scratch(),
      kernel.kernargSize(),
      kernel.waveSize(),
      kernel.maxWorkgroupSize()
    };
    for (int i = 0; i < figures.length; i++) {
      String cell = figures[i] < 0 ? "?" : Long.toString(figures[i]);
      text.append(" ".repeat(Math.max(0, HEADINGS.get(i).length() - cell.length())));
      text.append(cell).append("  ");
    }
    line(kernel.name());
    if (signature != null) {
      line("    " + signature);
    }
    if (withArguments) {
      if (!kernel.argumentsKnown()) {
        line("    arguments unknown");
      }
      for (KernelArgument argument : kernel.arguments()) {
        line("    " + argument);
      }
    }
  }

  /** Control characters, which a file's names may hold, are not passed to the terminal. */
  private void line(String untrusted) {
    int start = text.length();
    text.append(untrusted).append(NEW_LINE);
    for (int i = 0; i < untrusted.length(); i++) {
      if (Character.isISOControl(untrusted.charAt(i))) {
        text.setCharAt(start + i, '?');
      }
    }
  }
}
