package dev.rocmloader.core.internal;

import static dev.rocmloader.core.internal.ShimFunction.rocm_loader_adopt;
import static dev.rocmloader.core.internal.ShimFunction.rocm_loader_find_runtime;
import static dev.rocmloader.core.internal.ShimFunction.rocm_loader_is_private;

import dev.rocmloader.core.Isolation;
import dev.rocmloader.core.Platform;
import dev.rocmloader.core.UnavailableException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes over a runtime that is already in the process, since a second would see no device. */
final class Adoption {
  private static final int OWNER = 1;

  private Adoption() {}

  static @Nullable Setup attempt(Shim shim) {
    Cell handle = new Cell();
    Platform platform = Platform.AMD;
    long whose = 0;
    if (!"nvidia".equals(Setting.PLATFORM.value())) {
      whose = shim.call(rocm_loader_find_runtime, Host.SYSTEM.runtimePrefix(platform), 1, handle);
    }
    if (whose == 0 && Machine.wantedPlatform() == Platform.NVIDIA) {
      platform = Platform.NVIDIA;
      whose = shim.call(rocm_loader_find_runtime, Host.SYSTEM.runtimePrefix(platform), 0, handle);
    }
    if (whose == 0) {
      return null;
    }

    Path file = new Library(shim, handle.asLong()).path().toAbsolutePath();
    boolean isPrivate = shim.call(rocm_loader_is_private, handle.asLong()) != 0;
    String reason =
        whose == OWNER
            ? "native code owns " + file + " and shares it through mlirRocmSystemDetectGetHipHandle"
            : "the host had already loaded " + file;
    Setup setup =
        new Setup(
            around(file, platform),
            isPrivate ? Isolation.ADOPTED : Isolation.LOCAL,
            isPrivate ? reason + "; calls are guarded, but there is no anchor" : reason);
    setup.setAdopted(handle.asLong());
    if (shim.call(rocm_loader_adopt, handle.asLong()) != 0) {
      throw new UnavailableException("Cannot join the namespace in which " + reason + ".");
    }
    return setup;
  }

  private static Installation around(Path runtime, Platform platform) {
    Path folder = runtime.resolveSibling("");
    if (platform == Platform.AMD) {
      try {
        return Discovery.rocm(new LibraryFolder(folder), runtime, false);
      } catch (IOException e) {
        Log.debug("Cannot read the installation around " + runtime, e);
      }
    }
    Map<Role, Path> libraries = new EnumMap<>(Role.class);
    Installation toolkit =
        platform == Platform.NVIDIA ? Discovery.search(platform).installation() : null;
    if (toolkit != null) {
      libraries.putAll(toolkit.libraries());
      folder = toolkit.folder();
    }
    libraries.put(Role.RUNTIME, runtime);
    return new Installation(platform, folder, libraries);
  }
}
