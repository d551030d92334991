/** Builds the simulated machine. Not API. */
package dev.rocmloader.simulator.internal;
