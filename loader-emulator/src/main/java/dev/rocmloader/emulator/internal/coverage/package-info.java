/** Finds what a file's kernels need and the emulator lacks, without running them. */
package dev.rocmloader.emulator.internal.coverage;
