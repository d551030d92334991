/** A device in use: its streams and events, and the lifetime of what they work on. */
@NullMarked
package dev.rocmloader.hip.internal.stream;

import org.jspecify.annotations.NullMarked;
