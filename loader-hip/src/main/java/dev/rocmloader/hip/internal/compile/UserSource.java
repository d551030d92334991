package dev.rocmloader.hip.internal.compile;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the user wants compiled, whatever the target.
 *
 * @param folder where the source file is, if it is one
 */
public record UserSource(
    String name,
    SourceText text,
    @Nullable Path folder,
    Map<String, SourceText> headers,
    List<String> nameExpressions) {}
