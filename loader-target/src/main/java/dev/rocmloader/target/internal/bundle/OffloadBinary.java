package dev.rocmloader.target.internal.bundle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rocmloader.target.Container;
import dev.rocmloader.target.Image;
import dev.rocmloader.target.internal.bytes.ByteRange;
import dev.rocmloader.target.internal.bytes.Limits;
import dev.rocmloader.target.internal.bytes.Magic;
import dev.rocmloader.target.internal.chips.Target;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** LLVM's OffloadBinary: a header, entries (one in version 1), and a map of strings for each. */
public final class OffloadBinary {
  private static final int HEADER_SIZE = 32;
  private static final int ENTRY_SIZE = 40;
  private static final int MOST_STRINGS = 256;

  // The producers, as LLVM 22 numbers them. LLVM 19 has HIP as 3, so reading goes by the triple.
  private static final short PRODUCER_CUDA = 2;
  private static final short PRODUCER_HIP = 4;

  private OffloadBinary() {}

  /** Lists the OffloadBinary that starts a region, and returns its size. */
  public static long read(ByteRange region, Catalog catalog, Container container, String location) {
    ByteBuffer header = region.read(0, HEADER_SIZE, "the OffloadBinary header");
    int version = header.getInt(4);
    if (version != 1 && version != 2) {
      throw region.fault(
          4,
          "OffloadBinary version %s is unknown; versions 1 and 2 can be read"
              .formatted(Integer.toUnsignedString(version)));
    }
    ByteRange binary = region.slice(0, header.getLong(8), "the OffloadBinary");
    long count = version == 1 ? 1 : header.getLong(24);
    if (binary.size() < HEADER_SIZE || count > Limits.BUNDLE_ENTRIES) {
      throw region.fault(
          8,
          "the OffloadBinary is smaller than its header, or has more entries than the limit of %s"
              .formatted(Limits.BUNDLE_ENTRIES));
    }
    String what = "the OffloadBinary's entry table";
    ByteBuffer entries = binary.table(header.getLong(16), count, ENTRY_SIZE, what).read(what);
    long covered = 0;
    for (int at = 0; at < entries.limit(); at += ENTRY_SIZE) {
      ByteRange image =
          binary.slice(entries.getLong(at + 24), entries.getLong(at + 32), "an image");
      int stringSize = version == 1 ? 16 : 24;
      ByteRange strings =
          binary.table(
              entries.getLong(at + 8), entries.getLong(at + 16), stringSize, "a string map");
      covered += image.size() + strings.size();
      if (covered / Limits.OVERLAP > binary.size() || strings.size() / stringSize > MOST_STRINGS) {
        throw strings.fault(
            0,
            "the OffloadBinary's entries overlap, or one has more strings than the limit of %s"
                .formatted(MOST_STRINGS));
      }
      Target target = target(binary, strings.read("a string map"), stringSize);
      if (target != null && image.size() > 0) {
        catalog.add(target, image, container, location);
      }
    }
    return binary.size();
  }

  private static @Nullable Target target(ByteRange binary, ByteBuffer strings, int stringSize) {
    String triple = "";
    String arch = "";
    for (int at = 0; at < strings.limit(); at += stringSize) {
      String key = binary.text(strings.getLong(at), 8, "a key");
      if (key.equals("triple") || key.equals("arch")) {
        long offset = strings.getLong(at + 8);
        // Version 2 gives each value's length.
        ByteRange bytes =
            stringSize == 16
                ? binary.from(offset, "a value")
                : binary.slice(offset, strings.getLong(at + 16), "a value");
        String value = bytes.text(0, Limits.ENTRY_ID_BYTES, "a value");
        if (key.equals("triple")) {
          triple = value;
        } else {
          arch = value;
        }
      }
    }
    return EntryId.target(triple, arch);
  }

  /** Writes version 1, which every LLVM reads: one binary for each image, back to back. */
  public static byte[] write(List<CheckedImage> images) {
    long size = 0;
    for (CheckedImage image : images) {
      size += imageOffset(image) + aligned(image.bytes.length);
    }
    byte[] bytes = CheckedImage.allocate(size);
    ByteBuffer out = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    for (CheckedImage image : images) {
      int start = out.position();
      long imageOffset = imageOffset(image);
      long total = imageOffset + aligned(image.bytes.length);
      out.put(Magic.OFFLOAD_BINARY.bytes()).putInt(1).putLong(total);
      out.putLong(HEADER_SIZE).putLong(ENTRY_SIZE);
      out.putShort(imageKind(image.format));
      out.putShort(image.target.isNvidia() ? PRODUCER_CUDA : PRODUCER_HIP).putInt(0);
      List<String> strings = strings(image);
      out.putLong(HEADER_SIZE + ENTRY_SIZE).putLong(strings.size() / 2);
      out.putLong(imageOffset).putLong(image.bytes.length);
      int text = HEADER_SIZE + ENTRY_SIZE + 8 * strings.size();
      for (String string : strings) {
        out.putLong(text).put(start + text, string.getBytes(ISO_8859_1));
        text += string.length() + 1;
      }
      out.put(start + (int) imageOffset, image.bytes).position(start + (int) total);
    }
    return bytes;
  }

  private static List<String> strings(CheckedImage image) {
    return List.of("triple", EntryId.triple(image.target), "arch", image.target.toString());
  }

  private static long imageOffset(CheckedImage image) {
    long offset = HEADER_SIZE + ENTRY_SIZE;
    for (String string : strings(image)) {
      offset += 8 + string.length() + 1;
    }
    return aligned(offset);
  }

  private static short imageKind(Image.Format format) {
    return switch (format) {
      case CODE_OBJECT, RELOCATABLE -> 1;
      case BITCODE -> 2;
      case CUBIN -> 3;
      case SPIRV, OTHER -> 0;
    };
  }

  private static long aligned(long offset) {
    return (offset + 7) & -8;
  }
}
