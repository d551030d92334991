package dev.rocmloader.hip.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rocmloader.hip.internal.toolchain.CompileOutput;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A cache file: a CRC-32C of the rest; then the key, the code, the log and pairs of names, each
 * after its length. Numbers are 32 bits, big-endian. A change of format needs a new folder.
 */
final class CacheEntry {
  private CacheEntry() {}

  static byte[] encode(byte[] key, CompileOutput output) {
    List<byte[]> fields =
        new ArrayList<>(List.of(key, output.code(), output.log().getBytes(UTF_8)));
    output
        .loweredNames()
        .forEach(
            (expression, symbol) -> {
              fields.add(expression.getBytes(UTF_8));
              fields.add(symbol.getBytes(UTF_8));
            });
    byte[] file = new byte[4 + fields.stream().mapToInt(field -> 4 + field.length).sum()];
    ByteBuffer out = ByteBuffer.wrap(file).position(4);
    fields.forEach(field -> out.putInt(field.length).put(field));
    out.putInt(0, checksum(file));
    return file;
  }

  /** Returns null if the file is damaged, or is another key's. */
  static @Nullable CompileOutput decode(byte[] key, byte[] file) {
    ByteBuffer in = ByteBuffer.wrap(file);
    try {
      if (in.getInt() != checksum(file) || !Arrays.equals(field(in), key)) {
        return null;
      }
      byte[] code = field(in);
      String log = new String(field(in), UTF_8);
      Map<String, String> names = new LinkedHashMap<>();
      while (in.hasRemaining()) {
        names.put(new String(field(in), UTF_8), new String(field(in), UTF_8));
      }
      return new CompileOutput(code, log, names);
    } catch (BufferUnderflowException e) {
      return null;
    }
  }

  private static byte[] field(ByteBuffer in) {
    int length = in.getInt();
    if (length < 0 || length > in.remaining()) {
      throw new BufferUnderflowException();
    }
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  private static int checksum(byte[] file) {
    CRC32C crc = new CRC32C();
    crc.update(file, 4, file.length - 4);
    return (int) crc.getValue();
  }
}
