package dev.rocmloader.core.internal;

import dev.rocmloader.core.Platform;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;

/** The files of one runtime. They iterate in the order of loading. */
public record Installation(Platform platform, Path folder, Map<Role, Path> libraries) {
  public Installation {
    Map<Role, Path> ordered = new EnumMap<>(Role.class);
    ordered.putAll(libraries);
    libraries = Collections.unmodifiableMap(ordered);
  }
}
