package dev.rocmloader.hip.internal.cache;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.core.internal.host.Setting;
import dev.rocmloader.hip.internal.toolchain.CompileOutput;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compiled code on disk, a file per key. Files appear by an atomic rename and are checked when
 * read, so processes need no lock. No failure here costs more than time.
 */
public final class CompileCache {
  private static final String FORMAT = "v1";
  private static final String TALLY = "added";
  private static final int TALLY_BYTES = 1 << 15;
  private static final long MAX_BYTES = 512L << 20;
  private static final Pattern OURS = Pattern.compile("[0-9a-f]{64}(\\d+\\.tmp)?");
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rwx------");
  private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();

  private final Path folder;
  private final long maxBytes;

  CompileCache(Path parent, long maxBytes) {
    this.folder = parent.resolve(FORMAT);
    this.maxBytes = maxBytes;
  }

  /** The cache that the settings name; null if it is off. */
  public static @Nullable CompileCache open() {
    if (Setting.CACHE.isOff()) {
      return null;
    }
    try {
      Path parent = Setting.CACHE.path();
      if (parent == null) {
        Path caches = Path.of(System.getenv().getOrDefault("XDG_CACHE_HOME", ""));
        if (!caches.isAbsolute()) {
          caches = Path.of(System.getProperty("user.home"), ".cache");
        }
        parent = caches.resolve("rocm-loader");
      }
      // A user without an account has the home "?", which would land in the working folder.
      return parent.isAbsolute() ? new CompileCache(parent, MAX_BYTES) : null;
    } catch (IllegalArgumentException e) {
      warnOnce("a folder that Java cannot name in this locale; LANG=C.UTF-8 may help", e);
      return null;
    }
  }

  public @Nullable CompileOutput get(byte[] key) {
    Path file = folder.resolve(HexFormat.of().formatHex(key));
    try {
      checkPrivate();
      CompileOutput output =
          Files.size(file) > maxBytes ? null : CacheEntry.decode(key, Files.readAllBytes(file));
      file.toFile().setLastModified(System.currentTimeMillis()); // Eviction goes by last use.
      return output;
    } catch (NoSuchFileException e) {
      return null;
    } catch (IOException e) {
      warnOnce(folder.toString(), e);
      return null;
    }
  }

  public void put(byte[] key, CompileOutput output) {
    String name = HexFormat.of().formatHex(key);
    try {
      if (isPosix()) {
        Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
      } else {
        Files.createDirectories(folder);
      }
      checkPrivate();
      byte[] entry = CacheEntry.encode(key, output);
      Path temporary = Files.createTempFile(folder, name, ".tmp");
      try {
        Files.write(temporary, entry);
        Files.move(temporary, folder.resolve(name), ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(temporary);
      }
      if (tally(entry.length)) {
        evict();
      }
    } catch (IOException e) {
      warnOnce(folder.toString(), e);
    }
  }

  /** Whoever can write here chooses the code that runs on the GPU. */
  private void checkPrivate() throws IOException {
    if (!isPosix()) {
      return;
    }
    PosixFileAttributes found =
        Files.readAttributes(folder, PosixFileAttributes.class, NOFOLLOW_LINKS);
    if (!found.isDirectory() || !OWNER_ONLY.containsAll(found.permissions())) {
      throw new IOException("it must be a folder with mode 700");
    }
    // With that mode only root can get into a folder that is not its own.
    if ("root".equals(System.getProperty("user.name")) && !found.owner().getName().equals("root")) {
      throw new IOException("it belongs to " + found.owner().getName());
    }
  }

  /**
   * Notes what was added, and says whether that has used up the room that the last eviction left.
   * The count is the length of a file, as processes can append to one without a lock.
   */
  private boolean tally(int added) throws IOException {
    Path tally = folder.resolve(TALLY);
    long unit = Math.max(1, room() / TALLY_BYTES);
    Files.write(tally, new byte[(int) Math.min(added / unit + 1, TALLY_BYTES)], CREATE, APPEND);
    return tally.toFile().length() * unit >= room() && Files.deleteIfExists(tally);
  }

  private long room() {
    return maxBytes / 16;
  }

  private void evict() throws IOException {
    record Stored(File file, long used, long size) {}
    List<Stored> newestFirst;
    try (Stream<Path> files = Files.list(folder)) {
      newestFirst =
          files
              .map(Path::toFile)
              .filter(file -> OURS.matcher(file.getName()).matches())
              .map(file -> new Stored(file, file.lastModified(), file.length()))
              .sorted(Comparator.comparingLong(Stored::used).reversed())
              .toList();
    }
    long total = 0;
    for (Stored stored : newestFirst) {
      total += stored.size();
      if (total > maxBytes - room()) {
        Files.deleteIfExists(stored.file().toPath());
      }
    }
  }

  private boolean isPosix() {
    return folder.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  private static void warnOnce(String folder, Exception cause) {
    if (WARNED.add(folder)) {
      Log.warn(
          ("Compiling without the cache in %s (%s). Set rocm.loader.cache to another folder, or"
                  + " to off.")
              .formatted(folder, cause));
    }
  }
}
