package dev.rocmloader.tests.isolation;

import dev.rocmloader.core.Rocm;
import dev.rocmloader.core.RocmRuntime;
import dev.rocmloader.core.UnavailableException;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** An application with its own copy of every jar, as in a servlet container. */
public final class Application implements Callable<String> {
  /** Says where its HIP is, or why it has none. */
  @Override
  public String call() {
    try {
      RocmRuntime runtime = Rocm.runtime();
      return runtime.isolation() + " " + runtime.open("amdhip64").require("hipInit");
    } catch (UnavailableException e) {
      return e.getMessage();
    }
  }

  /** A class loader with the class path's entries, but for the first few. */
  public static URLClassLoader newLoader(int skipped) throws Exception {
    List<URL> urls = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    return new URLClassLoader(
        urls.subList(skipped, urls.size()).toArray(URL[]::new),
        ClassLoader.getPlatformClassLoader());
  }

  public static String runIn(ClassLoader loader, Class<? extends Callable<String>> type)
      throws Exception {
    Object copy = loader.loadClass(type.getName()).getConstructor().newInstance();
    return (String) ((Callable<?>) copy).call();
  }
}
