/** Builds the simulated machine. Not API. */
@NullMarked
package dev.rocmloader.simulator.internal;

import org.jspecify.annotations.NullMarked;
