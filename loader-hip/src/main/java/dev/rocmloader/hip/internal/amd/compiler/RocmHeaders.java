package dev.rocmloader.hip.internal.amd.compiler;

import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.hip.internal.toolchain.InstalledHeaders;
import dev.rocmloader.hsa.internal.KnownChips;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * ROCm's headers. clang would also take another ROCm's from the system's folders, and those fit
 * neither this compiler nor its built-in header.
 */
final class RocmHeaders extends InstalledHeaders {
  private static final List<Path> SYSTEM =
      List.of(Path.of("/usr/include"), Path.of("/usr/local/include"));
  private static final Pattern HIP_MAJOR = Pattern.compile("#define HIP_VERSION_MAJOR (\\d{1,4})");

  /** The packages of ROCm's header folders: Debian's, then AMD's. */
  private static final Map<String, List<String>> PACKAGES =
      Map.of(
          "hip", List.of("libamdhip64-dev", "hip-dev"),
          "hsa", List.of("libhsa-runtime-dev", "hsa-rocr-dev"),
          "hipcub", List.of("libhipcub-dev", "hipcub-dev"),
          "hiprand", List.of("libhiprand-dev", "hiprand-dev"),
          "rocprim", List.of("librocprim-dev", "rocprim-dev"),
          "rocrand", List.of("librocrand-dev", "rocrand-dev"),
          "thrust", List.of("librocthrust-dev", "rocthrust-dev"),
          "hipblas", List.of("libhipblas-dev", "hipblas-dev"),
          "hipblaslt", List.of("libhipblaslt-dev", "hipblaslt-dev"),
          "rocwmma", List.of("librocwmma-dev", "rocwmma-dev"));

  private final Installation installation;

  RocmHeaders(Installation installation, List<Path> chosen, Set<String> wanted) {
    super(installation, in -> isOwn(in, KnownChips.release(installation).major()), chosen, wanted);
    this.installation = installation;
  }

  /** A distribution can have the libraries of two releases, but the headers of only one. */
  private static boolean isOwn(Path folder, int major) {
    try {
      Matcher stated =
          HIP_MAJOR.matcher(
              Files.readString(folder.resolve("hip/hip_version.h"), StandardCharsets.ISO_8859_1));
      return major == 0 || !stated.find() || Integer.parseInt(stated.group(1)) == major;
    } catch (IOException e) {
      return Files.isDirectory(folder);
    }
  }

  /** clang has the system's already, in their right place. */
  @Override
  public List<Path> folders() {
    return own.stream().filter(folder -> !SYSTEM.contains(folder)).toList();
  }

  @Override
  public List<String> standIns() {
    return List.of(HALF);
  }

  @Override
  public List<String> foreign() {
    return wanted.stream()
        .filter(name -> isMissing(name) && SYSTEM.stream().anyMatch(system -> has(system, name)))
        .toList();
  }

  @Override
  public @Nullable String foreignAmong(List<String> included) {
    for (Path system : SYSTEM) {
      String prefix = system + "/";
      for (String file : included) {
        if (!own.contains(system)
            && !chosen.contains(system)
            && file.startsWith(prefix)
            && packages(file.substring(prefix.length())) != null
            && chosen.stream().noneMatch(folder -> file.startsWith(folder + "/"))) {
          return file + " is another ROCm's. " + source(file.substring(prefix.length()));
        }
      }
    }
    return null;
  }

  @Override
  protected boolean isMissing(String name) {
    return packages(name) != null && !name.equals(HALF) && !isInstalled(name);
  }

  private static @Nullable List<String> packages(String name) {
    return name.matches("\\w+(/\\w[\\w.-]*)+")
        ? PACKAGES.get(name.substring(0, name.indexOf('/')))
        : null;
  }

  @Override
  public String source(String name) {
    List<String> packages = Objects.requireNonNull(packages(name));
    String advice =
        name.startsWith("hip/") && own.stream().anyMatch(folder -> has(folder, "hip/hip_version.h"))
            ? "Its package %s or %s is installed, so the header may need a newer ROCm."
            : "It is in the package %s (Debian), %s (AMD's repository) or rocm[devel] (pip) of the same release.";
    return "The ROCm in %s has no <%s>. ".formatted(installation.folder(), name)
        + advice.formatted(packages.get(0), packages.get(1));
  }
}
