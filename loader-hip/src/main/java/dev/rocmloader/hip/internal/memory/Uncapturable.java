package dev.rocmloader.hip.internal.memory;

import java.util.function.LongConsumer;

/** Work that uses several streams of the runtime, so that a graph has to enqueue it at each run. */
public interface Uncapturable extends LongConsumer {}
