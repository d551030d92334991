package dev.rocmloader.core.internal.host;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rocmloader.core.UnavailableException;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * What is left of this process's file descriptors and address space. ROCm does not check for the
 * lack of either while it starts, and crashes. This runs in a fresh JVM, so it uses no lambda.
 */
public final class ProcessLimits {
  /** For the libraries, or LLVM's work on a device's first use, and for the JVM to go on after. */
  public static final long SPARE_BYTES = 512L << 20;

  /** For our native files, the driver and LLVM. Each GPU takes one more. */
  private static final int SPARE_DESCRIPTORS = 16;

  private static final int MOST_GPUS = 128;
  private static final long UNLIMITED = Long.MAX_VALUE;
  private static final String MORE_DESCRIPTORS =
      "Close the files and sockets that the program no longer uses, or raise the limit.";
  private static final String MORE_SPACE =
      "Raise or remove the limit, in the shell or in the job scheduler. It counts what is reserved,"
          + " not what is used.";

  /** A limit that is in the way, and what to do about it. */
  public record Shortage(String problem, String remedy) {
    @Override
    public String toString() {
      return problem + " " + remedy;
    }
  }

  private final boolean unreadable;
  private final long descriptors;
  private final long descriptorTable;
  private final long space;
  private final long spaceUsed;

  /** Reads the limits and the use of this moment. */
  public ProcessLimits() {
    String limits = read("/proc/self/limits");
    String status = read("/proc/self/status");
    unreadable = limits.isEmpty() && new File("/proc/self/limits").canRead();
    descriptors = number(limits, "Max open files", UNLIMITED);
    descriptorTable = number(status, "FDSize:", 0);
    space = number(limits, "Max address space", UNLIMITED);
    spaceUsed = number(status, "VmSize:", 0) << 10;
  }

  /** Throws an {@link UnavailableException} if too little is left for the runtime to start. */
  public static void check() {
    new ProcessLimits().check(0);
  }

  /** As {@link #check()}, for a runtime that is about to open so many GPUs. */
  public void check(int gpus) {
    Shortage shortage = shortage(gpus);
    if (shortage != null) {
      throw new UnavailableException(shortage.toString());
    }
  }

  /** Whether the descriptors are enough for any machine, so that its GPUs need not be counted. */
  public boolean hasAmpleDescriptors() {
    return !unreadable && descriptors - descriptorTable >= SPARE_DESCRIPTORS + MOST_GPUS;
  }

  public @Nullable Shortage shortage(int gpus) {
    if (!hasAmpleDescriptors()) {
      String[] open = unreadable ? null : new File("/proc/self/fd").list();
      long free = open == null ? 0 : Math.max(0, descriptors - open.length + 1);
      if (free < SPARE_DESCRIPTORS + gpus) {
        return new Shortage(
            ("This process has too many open files: its limit (ulimit -n) leaves %s file"
                    + " descriptors, and the GPU runtime needs %s.")
                .formatted(free, SPARE_DESCRIPTORS + gpus),
            MORE_DESCRIPTORS);
      }
    }
    return space - spaceUsed < SPARE_BYTES ? spaceShortage() : null;
  }

  public boolean limitsSpace() {
    return space != UNLIMITED;
  }

  /** The bytes of address space that are taken. */
  public long spaceUsed() {
    return spaceUsed;
  }

  /** What to say if the runtime does not start within the address space. */
  public Shortage spaceShortage() {
    return new Shortage(
        ("This process's address space is limited to %s MiB (ulimit -v), of which %s MiB are"
                + " left, and the GPU runtime reserves several GiB for each GPU.")
            .formatted(space >> 20, Math.max(0, space - spaceUsed) >> 20),
        MORE_SPACE);
  }

  /** Empty where there is no /proc, or no descriptor to read it with. */
  private static String read(String file) {
    try (InputStream in = new FileInputStream(file)) {
      byte[] bytes = new byte[8192];
      return new String(bytes, 0, in.readNBytes(bytes, 0, bytes.length), ISO_8859_1);
    } catch (IOException e) {
      return "";
    }
  }

  /** The number that follows a label, if one does. */
  private static long number(String text, String label, long otherwise) {
    int at = text.indexOf(label);
    if (at < 0) {
      return otherwise;
    }
    String rest = text.substring(at + label.length()).stripLeading();
    int digits = 0;
    while (digits < rest.length() && Character.isDigit(rest.charAt(digits))) {
      digits++;
    }
    return digits == 0 || digits > 18 ? otherwise : Long.parseLong(rest.substring(0, digits));
  }
}
