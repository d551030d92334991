package dev.rocmloader.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A line on the terminal that counts images, once the work has proved to be long. */
final class Progress implements AutoCloseable {
  private static final long DELAY_NANOS = 500_000_000;
  private static final long INTERVAL_NANOS = 100_000_000;

  private final @Nullable PrintStream terminal;
  private final boolean sharedWithOutput;
  private final LongSupplier nanos;
  private long due;
  private int width;

  Progress(@Nullable PrintStream terminal, boolean sharedWithOutput, LongSupplier nanos) {
    this.terminal = terminal;
    this.sharedWithOutput = sharedWithOutput;
    this.nanos = nanos;
    due = nanos.getAsLong() + DELAY_NANOS;
  }

  static Progress onStandardError() {
    return new Progress(isTerminal(2) ? System.err : null, isTerminal(1), System::nanoTime);
  }

  /** System.console() says nothing about standard error, and is null once the output is piped. */
  @SuppressWarnings("SystemConsoleNull")
  private static boolean isTerminal(int descriptor) {
    try {
      String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor)).toString();
      return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
    } catch (IOException e) {
      // No /proc. JDK 22 to 24 have a console even without a terminal.
      int jdk = Runtime.version().feature();
      return (jdk < 22 || jdk > 24) && System.console() != null;
    }
  }

  void show(String activity, int done, int total) {
    if (terminal != null && nanos.getAsLong() - due >= 0) {
      due = nanos.getAsLong() + INTERVAL_NANOS;
      String line = activity + " image " + (done + 1) + " of " + total;
      terminal.print("\r" + line + " ".repeat(Math.max(0, width - line.length())));
      terminal.flush();
      width = line.length();
    }
  }

  /** Output that reaches the terminal shows progress by itself, and may stop in mid-line. */
  void makeRoomForOutput() {
    if (sharedWithOutput) {
      close();
      due = nanos.getAsLong() + Long.MAX_VALUE / 2;
    }
  }

  @Override
  public void close() {
    if (terminal != null && width > 0) {
      terminal.print("\r" + " ".repeat(width) + "\r");
      terminal.flush();
      width = 0;
    }
  }
}
