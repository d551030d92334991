package dev.rocmloader.hip.internal.porting;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Maps CUDA's names to HIP's, or back. A rule counts only if the installed headers have the name
 * that it gives, so a source's own {@code cudaCheck} stays as it is.
 */
public final class NameRules {
  /** How names start in CUDA, and in HIP. The first that gives a known name wins. */
  private static final List<List<String>> PREFIXES =
      List.of(
          List.of("cudaDeviceProp", "hipDeviceProp_t"),
          List.of("cudaMallocHost", "hipHostMalloc"),
          List.of("cudaThread", "hipDevice"),
          List.of("cudaDevAttr", "hipDeviceAttribute"),
          List.of("cudaDeviceAttr", "hipDeviceAttribute_t"),
          List.of("cudaDataType_t", "hipDataType"),
          List.of("cudaErrorMemoryAllocation", "hipErrorOutOfMemory"),
          List.of("cuda", "hip"),
          List.of("cudaError", "hipError_t"),
          List.of("cudaFuncCache", "hipFuncCache_t"),
          List.of("cudaPointerAttributes", "hipPointerAttribute_t"),
          List.of("CUDA_SUCCESS", "hipSuccess"),
          List.of("CUDA_", "HIP_"),
          List.of("CUDART_", "HIP_"),
          List.of("CUresult", "hipError_t"),
          List.of("CUcontext", "hipCtx_t"),
          List.of("CU_", "HIP_"),
          List.of("CU", "HIP"),
          List.of("cu", "hip"),
          List.of("make_cu", "make_hip"),
          List.of("__NV_", "__HIP_"),
          List.of("__nv_", "__hip_"));

  private NameRules() {}

  /** Macros for those words of CUDA that the headers have under HIP's names. */
  public static String toHip(Set<String> words, Collection<String> headers, List<Path> folders)
      throws IOException {
    return macros(words, read(headers, folders), 0);
  }

  /** The other way. */
  public static String toCuda(Set<String> words, Collection<String> headers, List<Path> folders)
      throws IOException {
    return macros(words, read(headers, folders), 1);
  }

  private static String macros(Set<String> words, Set<String> known, int from) {
    // The two differ in case at times, as in MultiProcessor, and in the ending of a type.
    Map<String, String> loosely = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    known.forEach(name -> loosely.put(name, name));
    StringBuilder macros = new StringBuilder();
    for (String word : words) {
      PREFIXES.stream()
          .filter(rule -> word.startsWith(rule.get(from)) && !known.contains(word))
          .flatMap(
              rule -> {
                String name = rule.get(1 - from) + word.substring(rule.get(from).length());
                // Not for others, or a kernel named cudaKernel would become the type hipKernel_t.
                boolean loose = word.matches("(cudaDevAttr|hipDeviceAttribute|CU(?=[a-z]{5})).+");
                return Stream.of(
                    known.contains(name) ? name : null,
                    loose ? loosely.get(name) : null,
                    loose ? loosely.get(name + "_t") : null);
              })
          .filter(name -> name != null && word.length() > "cuda".length())
          .findFirst()
          .ifPresent(name -> macros.append("#define %s %s\n".formatted(word, name)));
    }
    return macros.toString();
  }

  private static Set<String> read(Collection<String> headers, List<Path> folders)
      throws IOException {
    List<String> texts = new ArrayList<>();
    for (String header : headers) {
      Path file =
          folders.stream()
              .map(folder -> new File(folder.toFile(), header))
              .filter(File::isFile)
              .findFirst()
              .map(File::toPath)
              .orElse(null);
      if (file != null) {
        texts.add(Files.readString(file, StandardCharsets.ISO_8859_1));
      }
    }
    return SourceWords.of(texts);
  }
}
