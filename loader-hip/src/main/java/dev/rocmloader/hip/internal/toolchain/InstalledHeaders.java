package dev.rocmloader.hip.internal.toolchain;

import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.host.Log;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The headers of the installation that compiles, as one compile needs them. */
public abstract class InstalledHeaders {
  public static final String HALF = "hip/hip_fp16.h";
  public static final String BFLOAT = "hip/hip_bf16.h";

  protected final List<Path> own;

  /** The folders that the user named, where any header may be. */
  protected final List<Path> chosen;

  /** The names that were left to the compiler to find. */
  protected final Set<String> wanted;

  protected InstalledHeaders(
      Installation installation, Predicate<Path> isOwn, List<Path> chosen, Set<String> wanted) {
    own = candidates(installation).stream().filter(isOwn).toList();
    this.chosen = chosen;
    this.wanted = wanted;
  }

  /** Where the installation's headers would be. */
  public static Set<Path> candidates(Installation installation) {
    Set<Path> folders = new LinkedHashSet<>();
    Path library =
        installation
            .libraries()
            .getOrDefault(Role.COMPILER, installation.libraries().get(Role.RUNTIME));
    try {
      Path folder = library == null ? null : library.toRealPath().getParent();
      if (folder != null && folder.getParent() != null) {
        boolean nested = String.valueOf(folder.getFileName()).matches(".*-linux-gnu|x64");
        Path include = (nested ? folder.getParent() : folder).resolveSibling("include");
        folders.add(include);
        folders.add(include.resolve("cccl"));
        if (folder.getParent().endsWith("cuda_nvrtc")) { // CUDA 12 has a wheel for each part.
          folders.add(folder.getParent().resolveSibling("cuda_runtime/include"));
          folders.add(folder.getParent().resolveSibling("cuda_cccl/include"));
        }
      }
    } catch (IOException e) {
      Log.debug("Cannot find the headers of " + library, e);
    }
    return folders;
  }

  /** To search after ours. */
  public List<Path> folders() {
    return own;
  }

  /** The headers for which ours stand in. */
  public abstract List<String> standIns();

  /** The wanted headers that the compiler would take from another installation. */
  public List<String> foreign() {
    return List.of();
  }

  /** Describes such a header that came in by a way that was not foreseen. */
  public @Nullable String foreignAmong(List<String> included) {
    return null;
  }

  /** What to add to a failed compile's message: where to get each header that is missing. */
  public String advice() {
    return wanted.stream()
        .filter(this::isMissing)
        .map(name -> '\n' + source(name))
        .collect(Collectors.joining());
  }

  protected abstract boolean isMissing(String name);

  /** Says where to get a header. */
  public abstract String source(String name);

  /** The folders that the user named, and then the installation's. */
  public List<Path> everywhere() {
    return Stream.concat(chosen.stream(), own.stream()).toList();
  }

  public boolean isInstalled(String name) {
    return everywhere().stream().anyMatch(folder -> has(folder, name));
  }

  protected static boolean has(Path folder, String name) {
    return new File(folder.toFile(), name).isFile();
  }
}
