package dev.rocmloader.hip.internal.porting;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The text that precedes a CUDA source on AMD, and the headers that it then finds. */
public final class CudaPort {
  /** Renames HIP's own, so that the name is free for a constant of 32. */
  public static final String WAVE_SIZE_RENAMED = "warpSize=rocm_loader_wave_size";

  /** Asks clang's own header for CUDA's {@code min} and {@code max} in host code. */
  public static final List<String> FOR_HOST_CODE =
      List.of("__HIP_DEFINE_EXTENDED_HOST_MIN_MAX__", "__HIP_DEFINE_MIXED_HOST_MIN_MAX__");

  private static final String DEVICE_CODE =
      resource("warp.h") + resource("packed.h") + resource("intrinsics.h");

  /** Our functions that take the place of HIP's. */
  private static final List<String> REPLACED = replaced();

  /** Ampere's, the first with all that is carried over here. Below it, code often does nothing. */
  private static final Map<String, Integer> COMPILER =
      new TreeMap<>(
          Map.of(
              "__CUDACC__",
              1,
              "__CUDA_ARCH__",
              800,
              "__CUDACC_VER_MAJOR__",
              12,
              "__CUDACC_VER_MINOR__",
              0,
              "CUDA_VERSION",
              12_000,
              "CUDART_VERSION",
              12_000));

  private static final List<String> RUNTIME_HEADERS =
      List.of(
          "hip/hip_runtime_api.h",
          "hip/driver_types.h",
          "hip/library_types.h",
          "hip/texture_types.h",
          "hip/surface_types.h",
          "hip/amd_detail/amd_channel_descriptor.h");

  private static final String THRUST_CUDA =
      "THRUST_NAMESPACE_BEGIN namespace hip {} namespace cuda = hip; THRUST_NAMESPACE_END\n";

  private static final Pattern ROCM_LIBRARY = Pattern.compile("(thrust|roc[a-z]+|hip[a-z]*)/.*");
  private static final Pattern HIP_WORD =
      Pattern.compile("hip[A-Z].*|__builtin_amdgcn.*|__oc[km]l.*");

  private final Set<String> includes;
  private final Set<String> words;
  private final boolean named;

  /** It takes a source's name, the names that it includes, and the texts of it and its headers. */
  public CudaPort(String name, Set<String> includes, List<String> texts) {
    this.includes = includes;
    words = SourceWords.of(texts);
    named = name.matches("(?is).*\\.cuh?");
  }

  private static List<String> replaced() {
    Set<String> names = new TreeSet<>(List.of("__fmul_rn", "__dmul_rn"));
    Pattern.compile("inline \\w+ rocm_loader(__\\w+)\\(")
        .matcher(DEVICE_CODE)
        .results()
        .forEach(found -> names.add(found.group(1)));
    // Macros define the rest.
    names.addAll(joined("__shfl", ",_up,_down,_xor", ",_sync"));
    names.addAll(joined("__reduce_", "add,min,max,and,or,xor", "_sync"));
    names.addAll(joined("__float2,__double2", "int,uint,ll,ull", "_rn,_rz,_ru,_rd"));
    return List.copyOf(names);
  }

  /** Every name with one part from each list. */
  private static List<String> joined(String... lists) {
    List<String> names = List.of("");
    for (String list : lists) {
      names =
          names.stream()
              .flatMap(start -> Stream.of(list.split(",", -1)).map(start::concat))
              .toList();
    }
    return names;
  }

  /** Stands for all the text that this class adds, in the cache's keys. */
  public static List<String> texts() {
    return List.of(
        DEVICE_CODE,
        macros(),
        resource("host.h"),
        resource("cooperative_groups.h"),
        resource("cub.h"),
        resource("cuda_fp16.h"),
        resource("cuda_bf16.h"));
  }

  public Set<String> words() {
    return words;
  }

  public boolean looksLikeCuda() {
    return named || includes.stream().anyMatch(CudaIncludes::isCudas);
  }

  public boolean looksLikeHip() {
    return includes.stream()
            .anyMatch(name -> name.matches("(roc[a-z]+|hip[a-z]*)/.*|hip_runtime.h"))
        || words.stream().anyMatch(HIP_WORD.asMatchPredicate());
  }

  /** For HIPRTC, which has HIP's device functions built in. */
  public String prelude() {
    return "#undef warpSize\n#pragma clang diagnostic push\n#pragma clang diagnostic ignored \"-Weverything\"\n"
        + DEVICE_CODE
        + "#pragma clang diagnostic pop\n"
        + macros();
  }

  /** For a whole file, with HIP's headers in one of the folders. */
  public String wholePrelude(List<Path> folders) throws IOException {
    List<String> headers = new ArrayList<>(RUNTIME_HEADERS);
    includes.forEach(name -> headers.addAll(CudaIncludes.ofRocm(name)));
    // The API comes first, as its structs have members of that name.
    return """
        #include <hip/hip_runtime_api.h>
        #define %s
        #include <hip/hip_runtime.h>
        """
            .formatted(WAVE_SIZE_RENAMED.replace('=', ' '))
        + resource("host.h")
        + prelude()
        + NameRules.toHip(words, headers, folders);
  }

  /** By the names that include them. Those for a whole file need HIP's own. */
  public Map<String, String> headers(boolean whole) {
    Map<String, String> all = new TreeMap<>();
    Set<String> names = new TreeSet<>(includes);
    names.addAll(List.of("cuda_runtime.h", "cuda_fp16.h", "cuda_bf16.h"));
    for (String name : names) {
      String ours = CudaIncludes.ours(name);
      boolean selfContained = ours != null && CudaIncludes.needed(name).equals(name);
      if (CudaIncludes.ofTheRuntime(name)) {
        all.put(name, "");
      } else if (ours != null && ours.startsWith("cooperative")) {
        all.put(name, "#pragma clang system_header\n" + resource(ours));
      } else if (ours != null && (whole || selfContained)) {
        all.put(name, asHip(resource(ours)));
      } else if (whole && !CudaIncludes.ofRocm(name).isEmpty()) {
        all.put(
            name,
            asHip("#include <" + CudaIncludes.needed(name) + ">\n")
                + (name.matches("cu(blas|sparse).*") ? "#include <cuda_bf16.h>\n" : ""));
      } else if (whole && ROCM_LIBRARY.matcher(name).matches()) {
        all.put(
            name,
            asHip(
                "#include_next <"
                    + name.replace("/cuda/", "/hip/")
                    + ">\n"
                    + (name.startsWith("thrust/") && words.contains("cuda") ? THRUST_CUDA : "")));
      }
    }
    return all;
  }

  private static String macros() {
    return REPLACED.stream()
            .map(name -> "#define %s rocm_loader%s\n".formatted(name, name))
            .collect(Collectors.joining())
        + COMPILER.entrySet().stream()
            .map(each -> "#define %s %s\n".formatted(each.getKey(), each.getValue()))
            .collect(Collectors.joining());
  }

  /** ROCm's libraries must see HIP's own functions, and no sign of CUDA. */
  private static String asHip(String text) {
    List<String> names = Stream.concat(REPLACED.stream(), COMPILER.keySet().stream()).toList();
    return names.stream()
            .map("#pragma push_macro(\"%1$s\")\n#undef %1$s\n"::formatted)
            .collect(Collectors.joining("", "#pragma clang system_header\n", text))
        + names.stream()
            .map("#pragma pop_macro(\"%s\")\n"::formatted)
            .collect(Collectors.joining());
  }

  private static String resource(String name) {
    try (InputStream in = CudaPort.class.getResourceAsStream(name)) {
      return "#line 1 \"<"
          + name
          + ">\"\n"
          + new String(Objects.requireNonNull(in, name).readAllBytes(), ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
