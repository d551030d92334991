package dev.rocmloader.core.internal;

import dev.rocmloader.core.Platform;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that differs between Linux and Windows, above the shim. See {@link Host#SYSTEM}. */
interface OperatingSystem {
  /** Whether it should have namespaces, and the probe and HSA that go with them. */
  boolean isolates();

  /** The libraries that have the loader's functions, beyond the C library. */
  List<String> loaderLibraries();

  /** The handle of the process's one shim. */
  long findOrLoadShim(NativeProcess process);

  long symbol(NativeProcess process, long library, String name);

  /** Adds the places where installations are kept. */
  void addPlaces(SearchPath search, Platform platform);

  /** Adds the places where any library may be. */
  void addSystemPlaces(SearchPath search);

  /** Where a root may have its libraries, the root itself last. */
  List<Path> libraryFolders(Path root);

  /** How the file names of a platform's HIP or driver start. */
  String runtimePrefix(Platform platform);

  /** Whether a file is some version of the library with a short name such as {@code hiprtc}. */
  boolean isVersionOf(String file, String shortName);

  /**
   * Reads a library before the loader does.
   *
   * @throws IOException saying what is wrong with the file
   */
  LibraryFile inspect(Path library) throws IOException;

  /** Why others could tamper with a folder made in this one; null if they could not. */
  @Nullable String whyShared(Path parent) throws IOException;

  /** What a library asks of the loader. */
  record LibraryFile(List<String> needed, boolean executableStack) {}
}
