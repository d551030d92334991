/** Allocating and pooling memory, and the order of the work that uses it. */
@NullMarked
package dev.rocmloader.hip.internal.memory;

import org.jspecify.annotations.NullMarked;
