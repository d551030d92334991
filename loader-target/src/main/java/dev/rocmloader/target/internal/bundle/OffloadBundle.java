package dev.rocmloader.target.internal.bundle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rocmloader.target.Container;
import dev.rocmloader.target.internal.bytes.ByteRange;
import dev.rocmloader.target.internal.bytes.Limits;
import dev.rocmloader.target.internal.bytes.Magic;
import dev.rocmloader.target.internal.chips.Target;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Clang's offload bundle: a magic, a count, then each entry's offset, size and id. */
public final class OffloadBundle {
  private static final int HEADER_SIZE = 32;
  private static final int ENTRY_SIZE = 24;

  /** What clang gives HIP's code objects, so that a runtime can use them in place. */
  private static final int ALIGNMENT = 4096;

  private OffloadBundle() {}

  /** Lists the bundle that starts a region, and returns its size. */
  public static long read(ByteRange region, Catalog catalog, Container container, String location) {
    long count = region.read(0, HEADER_SIZE, "the bundle's header").getLong(24);
    if (count < 0 || count > Limits.BUNDLE_ENTRIES) {
      throw region.fault(
          24,
          "a bundle claims %s entries, over the limit of %s"
              .formatted(Long.toUnsignedString(count), Limits.BUNDLE_ENTRIES));
    }
    long at = HEADER_SIZE;
    long end = at;
    long covered = 0;
    for (int i = 0; i < count; i++) {
      ByteBuffer entry = region.read(at, ENTRY_SIZE, "a bundle entry");
      long offset = entry.getLong();
      long size = entry.getLong();
      long idLength = entry.getLong();
      if (idLength < 0 || idLength > Limits.ENTRY_ID_BYTES) {
        throw region.fault(
            at + 16,
            "an entry's id claims %s bytes, over the limit of %s"
                .formatted(Long.toUnsignedString(idLength), Limits.ENTRY_ID_BYTES));
      }
      byte[] id = region.read(at + ENTRY_SIZE, idLength, "an entry's id").array();
      at += ENTRY_SIZE + idLength;
      ByteRange image = region.slice(offset, size, "entry " + i + " of the bundle");
      end = Math.max(end, Math.max(at, offset + size));
      covered += size;
      Target target = EntryId.parse(new String(id, ISO_8859_1));
      if (covered / Limits.OVERLAP > end) {
        throw region.fault(
            at, "the bundle's entries overlap past the limit of " + Limits.OVERLAP + " times");
      }
      if (target != null && size > 0) {
        catalog.add(target, image, container, location);
      }
    }
    return end;
  }

  public static byte[] write(List<CheckedImage> images) {
    // Clang's tools expect a host entry, even an empty one.
    long tableSize = (long) HEADER_SIZE + ENTRY_SIZE + EntryId.HOST.length();
    for (CheckedImage image : images) {
      tableSize += ENTRY_SIZE + image.id().length();
    }
    long size = tableSize;
    for (CheckedImage image : images) {
      size = aligned(size) + image.bytes.length;
    }
    byte[] bytes = CheckedImage.allocate(size);
    ByteBuffer out = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    out.put(Magic.BUNDLE.bytes()).putLong(images.size() + 1L);
    long offset = aligned(tableSize);
    putEntry(out, offset, 0, EntryId.HOST);
    for (CheckedImage image : images) {
      putEntry(out, offset, image.bytes.length, image.id());
      out.put((int) offset, image.bytes);
      offset = aligned(offset + image.bytes.length);
    }
    return bytes;
  }

  private static void putEntry(ByteBuffer out, long offset, long size, String id) {
    out.putLong(offset).putLong(size).putLong(id.length()).put(id.getBytes(ISO_8859_1));
  }

  private static long aligned(long offset) {
    return (offset + ALIGNMENT - 1) & -ALIGNMENT;
  }
}
