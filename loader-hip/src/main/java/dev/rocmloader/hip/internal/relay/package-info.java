/** The way round for copies that the runtime gets wrong, or makes only after waiting. */
@NullMarked
package dev.rocmloader.hip.internal.relay;

import org.jspecify.annotations.NullMarked;
