package dev.rocmloader.shim;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;

/** The compiled files in this jar. Not for use outside rocm-loader. */
public final class NativeImages {
  private NativeImages() {}

  /** Reads one file of a platform such as {@code linux-x86-64}. */
  public static byte[] read(String platform, String file) throws IOException {
    try (InputStream in = NativeImages.class.getResourceAsStream(platform + '/' + file)) {
      if (in == null) {
        throw new FileNotFoundException("this build has no " + file + " for " + platform);
      }
      return in.readAllBytes();
    }
  }
}
