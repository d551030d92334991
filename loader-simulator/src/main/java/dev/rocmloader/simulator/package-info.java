/** Simulated GPUs under the real ROCm. See {@link dev.rocmloader.simulator.Simulator}. */
@NullMarked
package dev.rocmloader.simulator;

import org.jspecify.annotations.NullMarked;
