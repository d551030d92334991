package dev.rocmloader.hip.internal.backend;

import java.util.List;

/**
 * The names of {@code uint64_t start(const char *)} and {@code void end(uint64_t)}.
 *
 * @param libraries those that may have them, the newest first
 */
public record RangeFunctions(List<String> libraries, String start, String end) {}
