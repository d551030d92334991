package dev.rocmloader.target.internal.bytes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;

/** The two formats that only NVIDIA's driver reads, so that it must be given them whole. */
public final class NvidiaCode {
  /** How much of a file's start settles its format. */
  public static final int HEAD_BYTES = 1 << 20;

  private NvidiaCode() {}

  public static boolean isFatbin(byte[] head) {
    byte[] magic = Magic.CUDA_FATBIN.bytes();
    return head.length >= 16 && Arrays.equals(head, 0, magic.length, magic, 0, magic.length);
  }

  /** PTX starts with its version, after any comments. */
  public static boolean isPtx(byte[] head) {
    if (head.length == 0 || "/. \t\r\n".indexOf(head[0]) < 0) {
      return false;
    }
    String text = new String(head, 0, Math.min(head.length, HEAD_BYTES), ISO_8859_1);
    for (int at = 0; at < text.length(); at++) {
      String end = text.startsWith("//", at) ? "\n" : text.startsWith("/*", at) ? "*/" : null;
      if (end != null) {
        at = text.indexOf(end, at + 2);
        if (at < 0) {
          return false;
        }
        at += end.length() - 1;
      } else if (!Character.isWhitespace(text.charAt(at))) {
        return text.startsWith(".version", at);
      }
    }
    return false;
  }
}
