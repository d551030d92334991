package dev.rocmloader.core.internal.host;

import dev.rocmloader.core.UnavailableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;

/** A new folder for native files: its name is random, and only its owner may enter it. */
public final class PrivateFolder implements AutoCloseable {
  public static final String PREFIX = "rocm-loader-";
  public static final String ADVICE =
      "name a writable folder that allows execution in the setting rocm.loader.tmpdir"
          + " (ROCM_LOADER_TMPDIR).";

  /** As large as JNA's library, since JNA cannot be started again after a full disk stops it. */
  private static final int TRIAL_BYTES = 256 << 10;

  private static final int OTHERS_WRITE = 1 << 1;
  private static final int STICKY = 1 << 9;

  private final Path path;

  private PrivateFolder(Path path) {
    this.path = path;
  }

  /**
   * Makes one where the setting says, or else in the first usual place that will do.
   *
   * @throws UnavailableException with the fault of each place
   */
  public static PrivateFolder create() {
    Path chosen = Setting.TMPDIR.path();
    List<String> parents = chosen != null ? List.of(chosen.toString()) : usualParents();
    StringBuilder faults = new StringBuilder();
    for (String parent : parents) {
      try {
        if (!parent.isEmpty()) {
          return createIn(Path.of(parent).toAbsolutePath(), chosen != null);
        }
      } catch (IOException | InvalidPathException e) {
        String fault = e.getClass() == IOException.class ? e.getMessage() : e.toString();
        faults.append("\n  ").append(parent).append(": ").append(fault);
      }
    }
    throw new UnavailableException(
        "Cannot unpack native files:" + faults + "\nTo fix that, " + ADVICE);
  }

  /** Where one is made if the setting does not say, in order. Some may be empty. */
  public static List<String> usualParents() {
    return List.of(
        System.getProperty("java.io.tmpdir", ""),
        System.getenv().getOrDefault("XDG_RUNTIME_DIR", ""),
        System.getProperty("user.home", ""));
  }

  private static PrivateFolder createIn(Path parent, boolean trusted) throws IOException {
    // On Windows, each user has a temporary folder of their own.
    if (!trusted
        && !Host.WINDOWS
        && ((Integer) Files.getAttribute(parent, "unix:mode") & (OTHERS_WRITE | STICKY))
            == OTHERS_WRITE) {
      throw new IOException("anyone may replace what is in it, as it lacks the sticky bit");
    }
    PrivateFolder folder = new PrivateFolder(Files.createTempDirectory(parent, PREFIX));
    try {
      Path trial = folder.put("trial", new byte[TRIAL_BYTES]);
      // On a noexec mount, the kernel denies this access whatever the file's mode.
      if (!Files.isExecutable(trial)) {
        throw new IOException("it is mounted noexec");
      }
      Files.delete(trial);
      return folder;
    } catch (IOException e) {
      folder.close();
      throw e;
    }
  }

  public Path path() {
    return path;
  }

  /** Adds an executable file. If that fails, the folder is removed. */
  public Path write(String name, byte[] image) {
    try {
      return put(name, image);
    } catch (IOException e) {
      close();
      throw new UnavailableException(
          "Cannot unpack " + name + " in " + path + ": " + e + "\nTo fix that, " + ADVICE, e);
    }
  }

  private Path put(String name, byte[] image) throws IOException {
    Path file = Files.write(path.resolve(name), image);
    file.toFile().setExecutable(true);
    return file;
  }

  /** Removes the folder and its files, as far as the system lets it. */
  @Override
  public void close() {
    new ScratchFolder(path).close();
  }
}
