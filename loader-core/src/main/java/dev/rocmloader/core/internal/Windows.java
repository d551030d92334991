package dev.rocmloader.core.internal;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.rocmloader.core.Platform;
import dev.rocmloader.core.UnavailableException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Windows, where each DLL binds to its own dependencies and needs no namespace. */
final class Windows implements OperatingSystem {
  private static final String SHIM = "rocm-loader-shim.dll";
  private static final int LOAD_LIBRARY_SEARCH_SYSTEM32 = 0x800;

  @Override
  public boolean isolates() {
    return false;
  }

  @Override
  public List<String> loaderLibraries() {
    return List.of("kernel32");
  }

  @Override
  public long findOrLoadShim(NativeProcess process) {
    long found = process.call(process.loaderFunction("GetModuleHandleW"), wide(SHIM));
    if (found != 0) {
      return found;
    }
    Path file = PrivateFolder.create().write(SHIM, Host.nativeImage(SHIM));
    removeOldShims(file.resolveSibling("").resolveSibling(""));
    long load = process.loaderFunction("LoadLibraryExW");
    long loaded = process.call(load, wide(file.toString()), 0, LOAD_LIBRARY_SEARCH_SYSTEM32);
    if (loaded == 0) {
      throw new UnavailableException(
          "Windows did not load " + file + ". If a policy forbids it, " + PrivateFolder.ADVICE);
    }
    return loaded;
  }

  /** A loaded DLL cannot be deleted, so each process removes those of processes that have ended. */
  private static void removeOldShims(Path parent) {
    long notJustWritten = System.currentTimeMillis() - TimeUnit.MINUTES.toMillis(1);
    for (Path folder : new LibraryFolder(parent).folders(PrivateFolder.PREFIX)) {
      File shim = folder.resolve(SHIM).toFile();
      if (shim.lastModified() < notJustWritten && shim.delete()) {
        folder.toFile().delete();
      }
    }
  }

  private static byte[] wide(String text) {
    return (text + '\0').getBytes(UTF_16LE);
  }

  @Override
  public long symbol(NativeProcess process, long library, String name) {
    return process.call(process.loaderFunction("GetProcAddress"), library, name);
  }

  @Override
  public void addPlaces(SearchPath search, Platform platform) {
    if (platform == Platform.AMD) {
      search.variables("ROCM_PATH", "HIP_PATH", "ROCM_HOME");
      search.versionsUnder("ProgramFiles", "AMD/ROCm");
    } else {
      search.variables("CUDA_PATH", "CUDA_HOME");
    }
    // Last, since the display driver's HIP in System32 has no compiler and would shadow the SDK's.
    addSystemPlaces(search);
  }

  @Override
  public void addSystemPlaces(SearchPath search) {
    search.under("SystemRoot", "System32");
  }

  @Override
  public List<Path> libraryFolders(Path root) {
    return List.of(root.resolve("bin"), root.resolve("bin/x64"), root);
  }

  @Override
  public String runtimePrefix(Platform platform) {
    return platform == Platform.AMD ? "amdhip64" : "nvcuda.dll";
  }

  /** As in amdhip64.dll, amdhip64_6.dll, hiprtc0602.dll and nvrtc64_120_0.dll. */
  @Override
  public boolean isVersionOf(String file, String shortName) {
    String stem = shortName.equals("cuda") ? "nvcuda" : shortName;
    return file.regionMatches(true, 0, stem, 0, stem.length())
        && file.substring(stem.length()).toLowerCase(Locale.ROOT).matches("[0-9_]*\\.dll");
  }

  /** Windows checks a DLL's headers itself. */
  @Override
  public LibraryFile inspect(Path library) throws IOException {
    if (!library.toFile().isFile()) {
      throw new IOException(library + " is not a file");
    }
    return new LibraryFile(List.of(), false);
  }

  /** Each user has a temporary folder of their own. */
  @Override
  public @Nullable String whyShared(Path parent) {
    return null;
  }
}
