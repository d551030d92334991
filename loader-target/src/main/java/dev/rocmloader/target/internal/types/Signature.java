package dev.rocmloader.target.internal.types;

import java.util.List;
import java.util.stream.Collectors;

/**
 * A kernel or function as its source declares it.
 *
 * @param name with its namespaces and template arguments
 */
public record Signature(String symbol, String name, List<Parameter> parameters) {
  /** The name may be empty. The spelling is the source's, with its typedefs. */
  public record Parameter(String name, String spelling, SourceType type) {}

  /** A name without its namespaces and classes. */
  public static String unqualified(String name) {
    int arguments = name.indexOf('<');
    int scope = name.lastIndexOf("::", arguments < 0 ? name.length() : arguments);
    return scope < 0 ? name : name.substring(scope + 2);
  }

  /** The later, unless it has no parameters, as when debug information has only lines. */
  public static Signature fuller(Signature earlier, Signature later) {
    return later.parameters.isEmpty() ? earlier : later;
  }

  @Override
  public String toString() {
    return parameters.stream()
        .map(parameter -> (parameter.spelling + " " + parameter.name).strip())
        .collect(Collectors.joining(", ", name + "(", ")"));
  }
}
