/**
 * Looks at each instruction that a wave runs: for mistakes with registers, to count and to trace.
 */
package dev.rocmloader.emulator.internal.inspection;
