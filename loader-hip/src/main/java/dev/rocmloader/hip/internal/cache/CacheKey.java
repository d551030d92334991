package dev.rocmloader.hip.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collection;

/** A hash of what affects a compile's output. Making it loads nothing. */
public final class CacheKey {
  private final MessageDigest digest = sha256();

  public static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  public CacheKey add(Collection<String> texts) {
    return addBytes(texts.stream().map(text -> text.getBytes(UTF_8)).toList());
  }

  /** With counts and lengths, so that no two different inputs run together alike. */
  public CacheKey addBytes(Collection<byte[]> parts) {
    addNumber(parts.size());
    for (byte[] bytes : parts) {
      addNumber(bytes.length);
      digest.update(bytes);
    }
    return this;
  }

  public byte[] finish() {
    return digest.digest();
  }

  private void addNumber(int number) {
    digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(0, number));
  }
}
