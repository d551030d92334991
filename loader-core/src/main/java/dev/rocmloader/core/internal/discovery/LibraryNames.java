package dev.rocmloader.core.internal.discovery;

import dev.rocmloader.core.internal.host.Host;
import java.util.Locale;

/** How an operating system names the versions of a library. */
public final class LibraryNames {
  private LibraryNames() {}

  /** Whether a file is some version of the library with a short name such as {@code hiprtc}. */
  public static boolean isVersionOf(String file, String shortName) {
    return Host.WINDOWS ? isDllOf(file, shortName) : isSharedObjectOf(file, shortName);
  }

  /** As in amdhip64.dll, amdhip64_6.dll, hiprtc0602.dll and nvrtc64_120_0.dll. */
  static boolean isDllOf(String file, String shortName) {
    String stem = shortName.equals("cuda") ? "nvcuda" : shortName;
    return file.regionMatches(true, 0, stem, 0, stem.length())
        && file.substring(stem.length()).toLowerCase(Locale.ROOT).matches("[0-9_]*\\.dll");
  }

  private static boolean isSharedObjectOf(String file, String shortName) {
    if (!file.startsWith(shortName, 3)) {
      return false; // A cheap test comes first, as a system folder has thousands of files.
    }
    String plain = "lib" + shortName + ".so";
    return file.equals(plain)
        || (file.startsWith(plain + '.')
            && file.length() > plain.length() + 1
            && Character.isDigit(file.charAt(plain.length() + 1))
            && !file.endsWith(".debug")
            && !file.endsWith(".py"));
  }
}
