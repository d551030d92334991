package dev.rocmloader.core.internal.ffi;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.host.Setting;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.net.URL;
import java.util.Collections;
import java.util.List;

/** Picks Panama or JNA. */
final class FfiChoice {
  private static final int PANAMA_RELEASE = 22;
  private static final String VERSIONED = "META-INF/versions/22/";
  private static final String ORIGINAL_FILE =
      VERSIONED + "dev/rocmloader/core/internal/ffi/PanamaFfi.class";

  private FfiChoice() {}

  static Ffi create() {
    String chosen = Setting.FFI.value();
    int release = Runtime.version().feature();
    if ("panama".equals(chosen) && release < PANAMA_RELEASE) {
      throw new IllegalArgumentException(
          "The setting ffi is \"panama\", which needs JDK 22 or later; this is JDK "
              + release
              + ". Use one of: auto, jna.");
    }
    return "jna".equals(chosen) || release < PANAMA_RELEASE ? jna() : panama();
  }

  private static Ffi jna() {
    try {
      return JnaFfi.create();
    } catch (LinkageError e) {
      throw new UnavailableException(
          ("JNA did not start: %s\nIt needs net.java.dev.jna:jna 5.13 or later, and a folder that"
                  + " is writable and not mounted noexec: name one in the setting"
                  + " rocm.loader.tmpdir (ROCM_LOADER_TMPDIR). JDK 22 and later need neither.")
              .formatted(e),
          e);
    }
  }

  private static Ffi panama() {
    try {
      return panamaClass().asSubclass(Ffi.class).getDeclaredConstructor().newInstance();
    } catch (ReflectiveOperationException | IOException | LinkageError e) {
      Module module = Ffi.class.getModule();
      throw new UnavailableException(
          "Panama did not start: "
              + (e.getCause() != null ? e.getCause() : e)
              + "\nIf native access is denied, run java with --enable-native-access="
              + (module.isNamed() ? module.getName() : "ALL-UNNAMED"),
          e);
    }
  }

  private static Class<?> panamaClass() throws IOException, ReflectiveOperationException {
    String name = Ffi.class.getPackageName().concat(".PanamaFfi");
    try {
      return Class.forName(name);
    } catch (ClassNotFoundException e) {
      // Shading keeps the versioned class, but often drops the manifest line that exposes it.
      // Maven's relocation renames the class, and leaves its file where it was.
      for (String file : List.of(VERSIONED + name.replace('.', '/') + ".class", ORIGINAL_FILE)) {
        for (URL copy : resources(file)) {
          try (InputStream in = copy.openStream()) {
            return MethodHandles.lookup().defineClass(in.readAllBytes());
          } catch (IllegalArgumentException inAnotherPackage) {
            e.addSuppressed(inAnotherPackage);
          }
        }
      }
      throw e;
    }
  }

  private static List<URL> resources(String file) throws IOException {
    ClassLoader loader = Ffi.class.getClassLoader();
    return Collections.list(
        loader != null ? loader.getResources(file) : ClassLoader.getSystemResources(file));
  }
}
