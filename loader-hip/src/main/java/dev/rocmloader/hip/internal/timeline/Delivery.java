package dev.rocmloader.hip.internal.timeline;

/**
 * The last step of an asynchronous download, which the stream's later callbacks and waits must see.
 *
 * @param action hands the data to Java memory; it is skipped if the copy is not known to have ended
 * @param usesGpu whether it does, so that a callback's thread cannot run it
 * @param cleanUp gives back the memory that the data came through
 */
public record Delivery(Runnable action, boolean usesGpu, Runnable cleanUp) {}
