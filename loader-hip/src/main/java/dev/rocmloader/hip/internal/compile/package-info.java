/** From source files to a cached code object, on either platform. */
@NullMarked
package dev.rocmloader.hip.internal.compile;

import org.jspecify.annotations.NullMarked;
