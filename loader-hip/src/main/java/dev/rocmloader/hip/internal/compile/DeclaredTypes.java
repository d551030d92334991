package dev.rocmloader.hip.internal.compile;

import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.hip.internal.threads.Background;
import dev.rocmloader.target.TargetId;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The types of kernels' parameters, which only their source has. Asking the compiler takes another
 * compile, so a glance at the text comes first: it can clear an argument, but never blame one.
 */
public final class DeclaredTypes {
  private static final Pattern COMMENT = Pattern.compile("/\\*.*?\\*/|//[^\\n]*");
  private static final Pattern HEAD = Pattern.compile("__global__[^;{}]*+");
  private static final Pattern LIST = Pattern.compile("\\b(\\w++)\\s*+\\(([^()]*+)\\)");
  private static final String NAMED = "(\\s+(?!double\\b)\\w+)?\\s*";
  private static final Map<ParameterType, Pattern> PLAIN =
      Map.of(
          ParameterType.INTEGER,
          Pattern.compile(
              "(\\s*\\b(signed|unsigned|int|long|size_t|u?int(32|64)_t)\\b){1,4}" + NAMED),
          ParameterType.FLOATING,
          Pattern.compile("\\s*(float|double)" + NAMED),
          ParameterType.POINTER,
          Pattern.compile("[\\w\\s:]+\\*[\\w\\s*]*"));
  private static final Pattern TO_CONST =
      Pattern.compile("(?=[\\w\\s:]*?\\bconst\\b)[\\w\\s:]++\\*[\\w\\s]*+");
  private static final Pattern CODES = Pattern.compile("rocm_loader_codesIJ((?:Li\\d+E)++)E");

  /**
   * With a limit, a compile runs in a worker whatever the setting, so the JVM can exit under it.
   */
  private static final Duration LIMIT = Duration.ofMinutes(10);

  private final UserSource source;
  private final TargetId target;
  private final List<String> options;
  private @Nullable Map<String, Set<String>> parameterLists;

  /** Those that the compiler is sure to have seen. Only they are trusted about constness. */
  private Map<String, Set<String>> certainLists = Map.of();

  private @Nullable CompletableFuture<Map<String, List<ParameterType>>> answer;

  public DeclaredTypes(UserSource source, TargetId target, List<String> options) {
    this.source = source;
    this.target = target;
    this.options = options;
  }

  /** The types that a kernel's one declaration plainly shows; or none at all. */
  public synchronized List<ParameterType> glance(String kernel) {
    if (parameterLists == null) {
      parameterLists = parameterLists(source.text().bytes());
      certainLists = parameterLists(UnconditionalText.of(source.text().bytes()));
    }
    String name = kernel.replaceAll("<.*|.*::|^&", "");
    Set<String> lists = parameterLists.getOrDefault(name, Set.of());
    boolean certain =
        certainLists.containsKey(name) && !kernel.replaceAll("<.*", "").contains("::");
    return lists.size() != 1
        ? List.of()
        : Arrays.stream(lists.iterator().next().split(",", -1))
            .map(parameter -> certain ? withConstness(parameter) : plainType(parameter))
            .toList();
  }

  private static ParameterType withConstness(String parameter) {
    ParameterType type = plainType(parameter);
    if (type != ParameterType.POINTER || parameter.indexOf('*') != parameter.lastIndexOf('*')) {
      return type;
    }
    return TO_CONST.matcher(parameter).matches()
        ? ParameterType.POINTER_TO_CONST
        : ParameterType.POINTER_TO_MUTABLE;
  }

  /** By the word before them, which may also be an attribute's name. */
  private static Map<String, Set<String>> parameterLists(String text) {
    Map<String, Set<String>> lists = new HashMap<>();
    for (Matcher head = HEAD.matcher(text); head.find(); ) {
      Matcher list = LIST.matcher(COMMENT.matcher(head.group()).replaceAll(" "));
      while (list.find()) {
        lists.computeIfAbsent(list.group(1), name -> new HashSet<>()).add(list.group(2));
      }
    }
    return lists;
  }

  private static ParameterType plainType(String parameter) {
    String bare = parameter.replaceAll("\\bconst\\b", " ");
    return PLAIN.entrySet().stream()
        .filter(type -> type.getValue().matcher(bare).matches())
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(ParameterType.OTHER);
  }

  /**
   * Asks the compiler, once and for all the kernels. It has no answer if that compile fails.
   *
   * @param kernels their names in C++
   */
  public synchronized CompletableFuture<Map<String, List<ParameterType>>> ask(
      Collection<String> kernels) {
    if (answer == null) {
      List<String> names = List.copyOf(kernels);
      answer =
          CompletableFuture.supplyAsync(() -> compile(names), Background.POOL)
              .exceptionally(
                  failure -> {
                    Log.debug("Cannot learn the parameters' types in " + source.name(), failure);
                    return Map.of();
                  });
    }
    return answer;
  }

  private Map<String, List<ParameterType>> compile(List<String> kernels) {
    StringBuilder questions = new StringBuilder();
    for (int i = 0; i < kernels.size(); i++) {
      questions.append("template __global__ void rocm_loader_types<decltype(rocm_loader_describe<");
      questions.append(i).append(">(").append(kernels.get(i)).append("))>();\n");
    }
    String text =
        source.text().bytes()
            + "\n\n"
            + HeaderFolder.resource("parameter_types.hip").bytes()
            + SourceText.of(questions.toString()).bytes();
    UserSource asking =
        new UserSource(
            source.name(), new SourceText(text), source.folder(), source.headers(), List.of());
    byte[] code = Pipeline.one(asking, target, options, LIMIT).code();

    Map<String, List<ParameterType>> types = new HashMap<>();
    Matcher symbol = CODES.matcher(new String(code, StandardCharsets.ISO_8859_1));
    while (symbol.find()) {
      int[] codes =
          Arrays.stream(symbol.group(1).replace("Li", "").split("E", 0))
              .mapToInt(Integer::parseInt)
              .toArray();
      types.put(
          kernels.get(codes[0]),
          Arrays.stream(codes).skip(1).mapToObj(ParameterType::ofCode).toList());
    }
    return types;
  }
}
