package dev.rocmloader.target.internal.bundle;

import dev.rocmloader.target.BinaryFormatException;
import dev.rocmloader.target.internal.bytes.ByteRange;
import dev.rocmloader.target.internal.bytes.Magic;
import dev.rocmloader.target.internal.zstd.History;
import dev.rocmloader.target.internal.zstd.ZstdInput;
import dev.rocmloader.target.internal.zstd.ZstdWriter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;

/**
 * A compressed offload bundle. After the magic come the version, the method, the total size (from
 * version 2), the decompressed size, and the first 8 bytes of the decompressed data's MD5.
 */
public final class CompressedBundle {
  private static final short ZLIB = 0;
  private static final short ZSTD = 1;
  private static final int V2_HEADER_SIZE = 24;

  final long decompressedSize;
  private final ByteRange region;
  private final int headerSize;
  private final short method;
  private final long hash;
  private final ByteRange compressed;

  /** Reads the header that starts a region. */
  public CompressedBundle(ByteRange region, Catalog catalog) {
    this.region = region;
    String what = "the compressed bundle's header";
    int version = region.read(0, 8, what).getShort(4) & 0xffff;
    if (version < 1 || version > 3) {
      throw region.fault(
          4, "compressed bundle version " + version + " is unknown; versions 1 to 3 can be read");
    }
    headerSize = version == 1 ? 20 : version == 2 ? V2_HEADER_SIZE : 32;
    ByteBuffer header = region.read(0, headerSize, what);
    method = header.getShort(6);
    if (method != ZLIB && method != ZSTD) {
      throw region.fault(
          6, "compression method " + (method & 0xffff) + " is neither zlib nor zstd");
    }
    hash = header.getLong(headerSize - 8);
    decompressedSize =
        version == 3 ? header.getLong(16) : Integer.toUnsignedLong(header.getInt(headerSize - 12));
    catalog.allowDecompressing(decompressedSize, region);
    if (version == 1) {
      // The data may contain any magic, so the only sure end is the stream's own.
      ByteRange rest = region.from(headerSize, "the compressed data");
      long length = method == ZSTD ? zstdSize(rest) : zlibSize(rest);
      compressed = rest.slice(0, length, "the compressed data");
    } else {
      long total = version == 3 ? header.getLong(8) : Integer.toUnsignedLong(header.getInt(8));
      compressed = region.slice(0, total, "the compressed bundle").from(headerSize, what);
    }
  }

  public long size() {
    return headerSize + compressed.size();
  }

  private long zstdSize(ByteRange data) {
    try {
      return ZstdInput.frameSize(data.stream());
    } catch (IOException e) {
      throw undecodable(e);
    }
  }

  private long zlibSize(ByteRange data) {
    Inflater inflater = new Inflater();
    try (InputStream in = new InflaterInputStream(data.stream(), inflater)) {
      in.skipNBytes(decompressedSize);
      if (in.read() >= 0) {
        throw wrongSize();
      }
      return inflater.getBytesRead();
    } catch (IOException e) {
      throw undecodable(e);
    } finally {
      inflater.end();
    }
  }

  /** Decompresses only the first bytes, which the checksum cannot vouch for. */
  byte[] head(int most) {
    byte[] head = new byte[(int) Math.min(most, decompressedSize)];
    try (InputStream in = open(new ArraySink(head))) {
      if (in.readNBytes(head, 0, head.length) < head.length) {
        throw wrongSize();
      }
      return head;
    } catch (IOException e) {
      throw undecodable(e);
    }
  }

  /** Receives decompressed data, and gives it back for the matches in what follows. */
  interface Sink extends History {
    void write(long position, byte[] bytes, int length);
  }

  static final class ArraySink implements Sink {
    private final byte[] all;

    ArraySink(byte[] all) {
      this.all = all;
    }

    @Override
    public void write(long position, byte[] bytes, int length) {
      System.arraycopy(bytes, 0, all, (int) position, length);
    }

    @Override
    public void read(long position, byte[] into, int start, int length) {
      System.arraycopy(all, (int) position, into, start, length);
    }
  }

  /** Decompresses everything, and checks its size and checksum. */
  void decompress(Sink sink) {
    MessageDigest md5 = md5();
    byte[] buffer = new byte[1 << 16];
    long done = 0;
    try (InputStream in = open(sink)) {
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        if (count > decompressedSize - done) {
          throw wrongSize();
        }
        md5.update(buffer, 0, count);
        sink.write(done, buffer, count);
        done += count;
      }
    } catch (IOException e) {
      throw undecodable(e);
    }
    if (done != decompressedSize) {
      throw wrongSize();
    }
    if (ByteBuffer.wrap(md5.digest()).order(ByteOrder.LITTLE_ENDIAN).getLong() != hash) {
      throw region.fault(headerSize - 8, "the decompressed data does not match its checksum");
    }
  }

  private InputStream open(History history) {
    return method == ZSTD
        ? new ZstdInput(compressed.stream(), history)
        : new InflaterInputStream(compressed.stream());
  }

  private BinaryFormatException wrongSize() {
    return fault(
        "the data does not decompress to the %s bytes that its header states"
            .formatted(decompressedSize));
  }

  private BinaryFormatException undecodable(IOException e) {
    String reason = e.getMessage() == null ? "it ends early" : e.getMessage();
    return region.fault(headerSize, "the compressed data is corrupt (" + reason + ")");
  }

  BinaryFormatException fault(String cause) {
    return region.fault(0, cause);
  }

  /** Writes version 2. Version 3 only widens the sizes, and ROCm 6 cannot read it. */
  public static byte[] write(byte[] bundle) {
    byte[] data = ZstdWriter.compress(bundle);
    byte[] bytes = CheckedImage.allocate((long) V2_HEADER_SIZE + data.length);
    ByteBuffer out = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    out.put(Magic.COMPRESSED_BUNDLE.bytes()).putShort((short) 2).putShort(ZSTD);
    out.putInt(out.capacity()).putInt(bundle.length).put(md5().digest(bundle), 0, 8);
    out.put(data);
    return bytes;
  }

  private static MessageDigest md5() {
    try {
      return MessageDigest.getInstance("MD5");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Compressed bundles need MD5, which this JVM lacks.", e);
    }
  }
}
