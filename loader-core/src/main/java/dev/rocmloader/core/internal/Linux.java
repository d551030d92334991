package dev.rocmloader.core.internal;

import dev.rocmloader.core.Platform;
import dev.rocmloader.core.UnavailableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Linux, with glibc or musl. */
final class Linux implements OperatingSystem {
  private static final String SHIM = "librocm-loader-shim.so";
  private static final int RTLD_NOW = 2;
  private static final int RTLD_NOLOAD = 4;
  private static final int RTLD_GLOBAL = 0x100;
  private static final int OTHERS_WRITE = 1 << 1;
  private static final int STICKY = 1 << 9;

  @Override
  public boolean isolates() {
    return true;
  }

  @Override
  public List<String> loaderLibraries() {
    return List.of();
  }

  @Override
  public long findOrLoadShim(NativeProcess process) {
    long dlopen = process.loaderFunction("dlopen");
    long dlerror = process.loaderFunction("dlerror");
    long found = process.call(dlopen, SHIM, RTLD_NOW | RTLD_NOLOAD);
    if (found != 0) {
      return found;
    }
    // musl does not know libraries by SONAME, so there the shim is found in the global scope.
    long global = process.call(dlopen, 0, RTLD_NOW);
    if (symbol(process, global, ShimFunction.rocm_loader_version.name()) != 0) {
      return global;
    }
    String path = process.store(SHIM, Host.nativeImage(SHIM));
    long loaded = process.call(dlopen, path, RTLD_NOW);
    if (loaded == 0) {
      // Any call into the loader frees the text of an error, so the failure is repeated last.
      long strncpy = symbol(process, global, "strncpy");
      Cell reason = new Cell(Shim.TEXT);
      process.call(dlopen, path, RTLD_NOW);
      long text = process.call(dlerror);
      if (text != 0) {
        process.call(strncpy, reason, text, Shim.TEXT - 1);
      }
      throw new UnavailableException("The native shim did not load: " + reason.asText());
    }
    if (process.call(dlopen, SHIM, RTLD_NOW | RTLD_NOLOAD) == 0) {
      process.call(dlopen, path, RTLD_NOW | RTLD_GLOBAL);
    }
    return loaded;
  }

  @Override
  public long symbol(NativeProcess process, long library, String name) {
    return process.call(process.loaderFunction("dlsym"), library, name);
  }

  @Override
  public void addPlaces(SearchPath search, Platform platform) {
    if (platform == Platform.AMD) {
      search.variables("ROCM_PATH", "HIP_PATH", "ROCM_HOME", "CONDA_PREFIX", "LD_LIBRARY_PATH");
      search.folder("opt/rocm");
      search.folder("opt/rocm/core");
      search.versions("opt/rocm", "core-");
      search.versions("opt", "rocm-");
      search.system();
      search.wheels("", "_rocm_sdk_core");
    } else {
      search.variables("CUDA_PATH", "CUDA_HOME", "CONDA_PREFIX", "LD_LIBRARY_PATH");
      search.folder("usr/local/cuda");
      search.versions("usr/local", "cuda-");
      search.system();
      search.wheels("nvidia", "cu");
    }
  }

  @Override
  public void addSystemPlaces(SearchPath search) {
    search.variables("LD_LIBRARY_PATH");
    search.system();
  }

  @Override
  public List<Path> libraryFolders(Path root) {
    return List.of(
        root.resolve("lib"),
        root.resolve("lib64"),
        root.resolve("lib/" + Host.PROCESSOR + "-linux-gnu"),
        root);
  }

  @Override
  public String runtimePrefix(Platform platform) {
    return platform == Platform.AMD ? "libamdhip64" : "libcuda.so";
  }

  @Override
  public boolean isVersionOf(String file, String shortName) {
    if (!file.startsWith(shortName, 3)) {
      return false; // Quickly: a system folder has thousands of files.
    }
    String plain = "lib" + shortName + ".so";
    return file.equals(plain)
        || (file.startsWith(plain + '.')
            && file.length() > plain.length() + 1
            && Character.isDigit(file.charAt(plain.length() + 1))
            && !file.endsWith(".debug")
            && !file.endsWith(".py"));
  }

  @Override
  public LibraryFile inspect(Path library) throws IOException {
    return ElfLibrary.check(library);
  }

  @Override
  public @Nullable String whyShared(Path parent) throws IOException {
    int mode = (Integer) Files.getAttribute(parent, "unix:mode");
    return (mode & (OTHERS_WRITE | STICKY)) == OTHERS_WRITE
        ? "anyone may replace what is in it, as it lacks the sticky bit"
        : null;
  }
}
