package dev.rocmloader.cli.run;

import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;

/** The one class that guest/jvm.c defines. The JVM may be the program's, which lacks our others. */
final class GuestStart {
  private GuestStart() {}

  static void start() throws MalformedURLException, ReflectiveOperationException {
    String[] entries = System.getenv("ROCM_GUEST_CLASS_PATH").split(File.pathSeparator, -1);
    URL[] urls = new URL[entries.length];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = new File(entries[i]).toURI().toURL();
    }
    new URLClassLoader(urls, ClassLoader.getPlatformClassLoader())
        .loadClass("dev.rocmloader.cli.run.Guest")
        .getMethod("start")
        .invoke(null);
  }
}
