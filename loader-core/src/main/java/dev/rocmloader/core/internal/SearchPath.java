package dev.rocmloader.core.internal;

import dev.rocmloader.core.Platform;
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

/** The places where an installation may be, in the order that they are tried. */
final class SearchPath {
  /** A root or a library folder, and how we came to look there. */
  record Place(String origin, Path path) {
    List<Path> libraryFolders() {
      return Host.SYSTEM.libraryFolders(path);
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

  static List<Place> of(Platform platform, Map<String, String> environment, Path root) {
    SearchPath search = new SearchPath(environment, root);
    Host.SYSTEM.addPlaces(search, platform);
    return search.places;
  }

  /** The places for a library that is no part of an installation. */
  static List<Place> ofSystem() {
    SearchPath search = new SearchPath(System.getenv(), Path.of("/"));
    Host.SYSTEM.addSystemPlaces(search);
    return search.places;
  }

  void folder(String belowRoot) {
    add("default", root.resolve(belowRoot));
  }

  void under(String variable, String folder) {
    for (Path path : paths(variable)) {
      add("system", path.resolve(folder));
    }
  }

  void versions(String belowRoot, String prefix) {
    versions(root.resolve(belowRoot), prefix);
  }

  private void versions(Path parent, String prefix) {
    for (Path path : new LibraryFolder(parent).folders(prefix)) {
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

  /** Relative entries of LD_LIBRARY_PATH, often accidents, would load from the working folder. */
  private List<Path> paths(String variable) {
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
    for (Place place : places) {
      if (place.path().equals(path)) {
        return;
      }
    }
    places.add(new Place(origin, path));
  }
}
