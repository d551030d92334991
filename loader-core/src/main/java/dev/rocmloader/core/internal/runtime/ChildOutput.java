package dev.rocmloader.core.internal.runtime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.TimeUnit;

/** What a child process prints. */
final class ChildOutput {
  private static final String MARK = "\0end of job\0";
  private static final int TAIL = 4000;
  private static final int KEPT = 16 << 20;

  /** A character for each byte, since a read may end inside a character of UTF-8. */
  private final StringBuilder bytes = new StringBuilder();

  /** What the child is made to print, to show that all before it has been read. */
  static byte[] mark() {
    return MARK.getBytes(ISO_8859_1);
  }

  void drain(InputStream pipe) {
    byte[] chunk = new byte[TAIL];
    try (pipe) {
      for (int count = pipe.read(chunk); count >= 0; count = pipe.read(chunk)) {
        add(new String(chunk, 0, count, ISO_8859_1));
      }
    } catch (IOException closed) {
      // Killing the child closes the pipe.
    }
  }

  private synchronized void add(String more) {
    if (bytes.append(more).length() > KEPT) {
      bytes.replace(0, KEPT / 2, "(The start of the output is left out.)\n");
    }
    notifyAll();
  }

  synchronized void forget() {
    bytes.setLength(0);
    bytes.trimToSize();
  }

  /** The end, for a message. */
  synchronized String tail() {
    return decode(bytes.substring(Math.max(0, bytes.length() - TAIL)));
  }

  synchronized String untilMark() {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(10);
    try {
      while (bytes.indexOf(MARK) < 0 && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return decode(bytes.toString());
  }

  private static String decode(String text) {
    return new String(text.replace(MARK, "").getBytes(ISO_8859_1), UTF_8).strip();
  }
}
