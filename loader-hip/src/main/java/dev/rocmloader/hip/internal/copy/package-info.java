/** Fills, and copies between buffers and Java memory. */
@NullMarked
package dev.rocmloader.hip.internal.copy;

import org.jspecify.annotations.NullMarked;
