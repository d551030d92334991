package dev.rocmloader.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rocmloader.target.Image;
import dev.rocmloader.target.KernelInfo;
import dev.rocmloader.target.internal.types.MangledName;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The output of inspect, written in batches, since a library's kernels may not fit in the heap. A
 * fault in a small file thus leaves no partial output.
 */
final class Listing {
  private static final int BATCH = 1 << 18;

  final StringBuilder text = new StringBuilder();
  private final PrintStream out;
  private final Progress progress;

  Listing(PrintStream out, Progress progress) {
    this.out = out;
    this.progress = progress;
  }

  List<KernelInfo> readKernels(List<Image> images, int index) {
    progress.show("Reading", index, images.size());
    return images.get(index).kernels();
  }

  /** Debug information is read only on request, as that is slow for a large library. */
  static Map<String, String> signatures(Image image, boolean described) {
    return described ? image.signatures() : image.savedSignatures();
  }

  /** So are symbols. */
  static @Nullable String signature(
      Map<String, String> declared, KernelInfo kernel, boolean fromSymbol) {
    String known = declared.get(kernel.name());
    return known != null || !fromSymbol
        ? known
        : Objects.toString(MangledName.signature(kernel.name()), null);
  }

  void flushIfFull() {
    if (text.length() >= BATCH) {
      flush();
    }
  }

  void flush() {
    byte[] bytes = text.toString().getBytes(UTF_8);
    text.setLength(0);
    progress.makeRoomForOutput();
    out.write(bytes, 0, bytes.length);
    if (out.checkError()) {
      throw new IllegalStateException("Cannot write the output.");
    }
  }

  /** COMPRESSED_BUNDLE becomes compressed-bundle. */
  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
