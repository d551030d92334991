package dev.rocmloader.core.internal.discovery;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.host.Host;
import dev.rocmloader.core.internal.host.Log;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The places where an installation may be, in the order that they are tried. */
public final class SearchPath {
  /**
   * A root or a library folder, and how we came to look there.
   *
   * @param named whether the user said that an installation is there
   */
  record Place(String origin, Path path, boolean named) {
    List<Path> libraryFolders() {
      return SearchPath.libraryFolders(path);
    }
  }

  private final Map<String, String> environment;
  private final Path root;
  private final List<Place> places = new ArrayList<>();

  private SearchPath(Map<String, String> environment, Path root) {
    // Windows spells a variable's name in any case.
    this.environment =
        Host.WINDOWS ? new TreeMap<>(String.CASE_INSENSITIVE_ORDER) : new TreeMap<>();
    this.environment.putAll(environment);
    this.root = root;
  }

  static List<Place> of(Layout layout, Map<String, String> environment, Path root) {
    SearchPath search = new SearchPath(environment, root);
    layout.addPlaces(search);
    return search.places;
  }

  /** Where a root may have its libraries, the root itself last. */
  public static List<Path> libraryFolders(Path root) {
    return Host.WINDOWS
        ? List.of(root.resolve("bin"), root.resolve("bin/x64"), root)
        : List.of(
            root.resolve("lib"),
            root.resolve("lib64"),
            root.resolve("lib/" + Host.PROCESSOR + "-linux-gnu"),
            root);
  }

  /** Whether a library folder is one of a root's. */
  public static boolean holds(Path root, Path folder) {
    for (Path candidate : libraryFolders(root)) {
      if (isSame(candidate, folder)) {
        return true;
      }
    }
    return false;
  }

  static boolean isSame(Path one, Path other) {
    try {
      return one.equals(other) || (Files.exists(one) && Files.isSameFile(one, other));
    } catch (IOException e) {
      Log.debug("Cannot compare " + one + " with " + other, e);
      return false;
    }
  }

  /** The folders of LD_LIBRARY_PATH. */
  static List<Path> libraryPath(Map<String, String> environment) {
    return Host.WINDOWS ? List.of() : paths(environment, "LD_LIBRARY_PATH");
  }

  /**
   * Finds any library, by a short name or a file name: in the installation, or else in the system's
   * folders.
   *
   * @throws UnavailableException if the installation has it in several versions for different GPUs
   */
  public static @Nullable Path find(String name, Installation installation) {
    Path own = find(name, installation.folder());
    if (own != null) {
      return own;
    }
    List<Path> found = new ArrayList<>();
    for (Path folder : Layout.of(installation.platform()).annexes(installation.folder())) {
      Path file = find(name, folder);
      if (file != null) {
        found.add(file);
      }
    }
    if (found.size() > 1) {
      throw new UnavailableException(
          ("Several packages have the library \"%s\", each for its own GPUs: %s. Open one by its"
                  + " path, or uninstall the others.")
              .formatted(name, found));
    }
    return found.isEmpty() ? findInSystem(name) : found.get(0);
  }

  private static @Nullable Path findInSystem(String name) {
    SearchPath search = new SearchPath(System.getenv(), Path.of("/"));
    if (!Host.WINDOWS) {
      search.variables("LD_LIBRARY_PATH");
    }
    search.system();
    for (Place place : search.places) {
      for (Path folder : place.libraryFolders()) {
        Path file = find(name, folder);
        if (file != null) {
          return file;
        }
      }
    }
    return null;
  }

  private static @Nullable Path find(String name, Path folder) {
    boolean isFileName = name.contains(".so") || name.endsWith(".dll");
    Path file = isFileName ? folder.resolve(name) : new LibraryFolder(folder).find(name);
    return file != null && file.toFile().isFile() ? file : null;
  }

  void folder(String belowRoot) {
    add("default", root.resolve(belowRoot));
  }

  void versions(String belowRoot, String prefix) {
    versions(root.resolve(belowRoot), prefix);
  }

  /** Numbered folders come first, then those with a name of the administrator's. */
  private void versions(Path parent, String prefix) {
    List<Path> unnumbered = new ArrayList<>();
    for (Path path : new LibraryFolder(parent).folders(prefix)) {
      String rest = String.valueOf(path.getFileName()).substring(prefix.length());
      if (rest.contains("asan")) {
        continue; // Built with AddressSanitizer, which ends a program that did not start with it.
      }
      if (!rest.isEmpty() && Character.isDigit(rest.charAt(0))) {
        add("default", path);
      } else {
        unnumbered.add(path);
      }
    }
    for (Path path : unnumbered) {
      add("default", path);
    }
  }

  void versionsUnder(String variable, String folder) {
    for (Path path : paths(variable)) {
      versions(path.resolve(folder), "");
    }
  }

  void variables(String... names) {
    for (String name : names) {
      for (Path path : paths(name)) {
        add(name, path);
      }
    }
  }

  /** Variables whose only purpose is to name an installation. */
  void namedBy(String... names) {
    for (String name : names) {
      for (Path path : paths(name)) {
        add(new Place(name, path, true));
      }
    }
  }

  private List<Path> paths(String variable) {
    return paths(environment, variable);
  }

  /** Relative entries of LD_LIBRARY_PATH, often accidents, would load from the working folder. */
  private static List<Path> paths(Map<String, String> environment, String variable) {
    List<Path> paths = new ArrayList<>();
    for (String entry : environment.getOrDefault(variable, "").split(File.pathSeparator, -1)) {
      try {
        Path path = Path.of(entry);
        if (path.isAbsolute()) {
          paths.add(path);
        } else if (!entry.isEmpty() && !variable.equals("LD_LIBRARY_PATH")) {
          paths.add(path.toAbsolutePath());
        }
      } catch (InvalidPathException e) {
        Log.debug(variable + " has an entry that is not a path", e);
      }
    }
    return paths;
  }

  void system() {
    if (Host.WINDOWS) {
      for (Path windows : paths("SystemRoot")) {
        add("system", windows.resolve("System32"));
      }
      return;
    }
    add("system", root.resolve("usr"));
    add("system", root.resolve("usr/local"));
    File[] lists = root.resolve("etc/ld.so.conf.d").toFile().listFiles();
    if (lists == null) {
      return;
    }
    Arrays.sort(lists);
    for (File list : lists) {
      try {
        for (String line : Files.readAllLines(list.toPath())) {
          Path folder = line.startsWith("/") ? root.resolve(line.substring(1).strip()) : null;
          if (folder != null && Files.isDirectory(folder)) {
            add("ld.so.conf", folder);
          }
        }
      } catch (IOException | InvalidPathException e) {
        Log.debug("Cannot read " + list, e);
      }
    }
  }

  void wheels(String parent, String prefix) {
    List<Path> pythons = paths("VIRTUAL_ENV");
    pythons.addAll(paths("CONDA_PREFIX"));
    for (Path home : paths("HOME")) {
      pythons.add(home.resolve(".local"));
    }
    pythons.add(root.resolve("usr/local"));
    pythons.add(root.resolve("usr"));
    for (Path python : pythons) {
      for (Path version : new LibraryFolder(python.resolve("lib")).folders("python3")) {
        for (String packages : List.of("site-packages", "dist-packages")) {
          Path folder = version.resolve(packages).resolve(parent);
          for (Path wheel : new LibraryFolder(folder).folders(prefix)) {
            add("Python wheel", wheel);
          }
        }
      }
    }
  }

  private void add(String origin, Path path) {
    add(new Place(origin, path, false));
  }

  private void add(Place added) {
    for (Place place : places) {
      if (place.path().equals(added.path())) {
        return;
      }
    }
    places.add(added);
  }
}
