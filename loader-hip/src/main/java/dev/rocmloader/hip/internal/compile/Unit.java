package dev.rocmloader.hip.internal.compile;

import dev.rocmloader.target.TargetId;
import java.util.List;
import java.util.Map;

/**
 * All that a compiler is given for one target.
 *
 * @param name for messages; the compiler sees it only in {@code #line} directives
 * @param headers text by plain file name
 */
public record Unit(
    String name,
    String source,
    Map<String, String> headers,
    List<String> options,
    List<String> nameExpressions,
    TargetId target) {}
