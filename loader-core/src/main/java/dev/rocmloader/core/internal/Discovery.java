package dev.rocmloader.core.internal;

import dev.rocmloader.core.Platform;
import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.SearchPath.Place;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The search for an installation, and its outcome. It only reads files: a trial load would use up
 * one of the few namespaces that a process can have.
 *
 * @param attempts each place tried, in order
 */
public record Discovery(
    Platform platform, @Nullable Installation installation, List<Attempt> attempts) {

  /**
   * One place that was tried.
   *
   * @param broken whether it has a runtime that cannot be used
   */
  public record Attempt(String origin, Path place, String outcome, boolean broken) {
    @Override
    public String toString() {
      return place + " (" + origin + "): " + outcome;
    }
  }

  /** Searches as the settings say. */
  public static Discovery search(Platform platform) {
    return search(platform, Setting.PATH.path(), System.getenv(), Path.of("/"));
  }

  static Discovery search(
      Platform platform, @Nullable Path only, Map<String, String> environment, Path root) {
    List<Place> places =
        only != null
            ? List.of(new Place("the setting path", only))
            : SearchPath.of(platform, environment, root);
    List<Attempt> attempts = new ArrayList<>();
    if (platform == Platform.AMD) {
      return new Discovery(platform, first(places, Role.RUNTIME, platform, attempts), attempts);
    }
    // The driver belongs to the machine, not to a toolkit, so `path` only says where NVRTC is.
    List<Place> everywhere = only == null ? places : SearchPath.of(platform, environment, root);
    Installation driver = first(everywhere, Role.RUNTIME, platform, attempts);
    Installation toolkit = first(places, Role.COMPILER, platform, attempts);
    if (driver == null || toolkit == null) {
      return new Discovery(platform, driver == null ? toolkit : driver, attempts);
    }
    Map<Role, Path> both = new EnumMap<>(driver.libraries());
    both.putAll(toolkit.libraries());
    return new Discovery(platform, new Installation(platform, toolkit.folder(), both), attempts);
  }

  /** The installation; or else an exception that lists the attempts. */
  public Installation require() {
    if (installation == null) {
      throw failure(
          platform == Platform.AMD
              ? "No usable ROCm installation was found. Install ROCm's HIP runtime"
              : "Neither NVIDIA's driver nor NVRTC was found. Install them");
    }
    return installation;
  }

  UnavailableException failure(String problem) {
    StringBuilder text = new StringBuilder(problem);
    text.append(", or point the setting rocm.loader.path (ROCM_LOADER_PATH) at it. Tried:");
    for (Attempt attempt : attempts) {
      text.append("\n  ").append(attempt);
    }
    return new UnavailableException(text.toString());
  }

  private static @Nullable Installation first(
      List<Place> places, Role role, Platform platform, List<Attempt> attempts) {
    String wanted = platform == Platform.AMD ? "amdhip64" : role == Role.RUNTIME ? "cuda" : "nvrtc";
    for (Place place : places) {
      boolean seen = false;
      for (Path path : place.libraryFolders()) {
        LibraryFolder folder = new LibraryFolder(path);
        Path library = folder.find(wanted, List.of("libcuda.so.1"));
        // A toolkit's libcuda.so is a stub for linking; the driver always has the versioned name.
        if (library == null || library.endsWith("libcuda.so")) {
          continue;
        }
        seen = true;
        try {
          Installation found =
              platform == Platform.AMD ? rocm(folder, library, true) : cuda(folder, role, library);
          attempts.add(new Attempt(place.origin(), path, "found " + library.getFileName(), false));
          return found;
        } catch (IOException e) {
          attempts.add(new Attempt(place.origin(), path, String.valueOf(e.getMessage()), true));
        }
      }
      if (!seen) {
        attempts.add(new Attempt(place.origin(), place.path(), absence(place, wanted), false));
      }
    }
    return null;
  }

  private static String absence(Place place, String wanted) {
    if (!Files.isDirectory(place.path())) {
      return Files.exists(place.path()) ? "not a folder" : "no such folder";
    }
    return Files.isReadable(place.path())
        ? "no " + System.mapLibraryName(wanted) + " of any version"
        : "not readable";
  }

  /** The libraries that belong with one HIP. */
  static Installation rocm(LibraryFolder folder, Path hip, boolean mustBeWhole) throws IOException {
    // Where versions lie side by side, HIP's dependencies and its own version say which are its.
    List<String> preferred = new ArrayList<>(Host.SYSTEM.inspect(hip).needed());
    String hipFile = hip.toRealPath().getFileName().toString();
    preferred.add(hipFile.replace("amdhip64", "hiprtc"));
    preferred.add(hipFile.replace("amdhip64", "hiprtc-builtins"));

    Map<Role, Path> libraries = new EnumMap<>(Role.class);
    libraries.put(Role.RUNTIME, hip);
    // Before ROCm 5.3, HIPRTC is inside HIP.
    libraries.put(Role.COMPILER, hip);
    add(libraries, Role.COMPILER, folder, "hiprtc", preferred, false);
    add(libraries, Role.BUILTINS, folder, "hiprtc-builtins", preferred, false);
    add(libraries, Role.COMGR, folder, "amd_comgr", preferred, mustBeWhole);
    add(
        libraries,
        Role.HSA,
        folder,
        "hsa-runtime64",
        preferred,
        mustBeWhole && Host.SYSTEM.isolates());
    for (String needed : preferred) {
      if (needed.startsWith("libhsakmt.")) {
        add(libraries, Role.THUNK, folder, "hsakmt", preferred, false);
        break;
      }
    }
    add(libraries, Role.PROFILER_HOOKS, folder, "rocprofiler-register", preferred, false);
    return new Installation(Platform.AMD, folder.path(), libraries);
  }

  private static Installation cuda(LibraryFolder folder, Role role, Path library)
      throws IOException {
    List<String> preferred = new ArrayList<>(Host.SYSTEM.inspect(library).needed());
    Map<Role, Path> libraries = new EnumMap<>(Role.class);
    libraries.put(role, library);
    if (role == Role.COMPILER) {
      preferred.add(
          library.toRealPath().getFileName().toString().replace("nvrtc", "nvrtc-builtins"));
      add(libraries, Role.BUILTINS, folder, "nvrtc-builtins", preferred, false);
    }
    return new Installation(Platform.NVIDIA, folder.path(), libraries);
  }

  private static void add(
      Map<Role, Path> libraries,
      Role role,
      LibraryFolder folder,
      String name,
      List<String> preferred,
      boolean required)
      throws IOException {
    String plain = System.mapLibraryName(name);
    Path library = folder.find(name, preferred);
    if (library != null) {
      preferred.addAll(Host.SYSTEM.inspect(library).needed());
      libraries.put(role, library);
    } else if (required) {
      // ld.so would fill the gap from another installation, and mixed versions crash.
      throw new IOException("incomplete: it has HIP but no " + plain);
    }
  }
}
