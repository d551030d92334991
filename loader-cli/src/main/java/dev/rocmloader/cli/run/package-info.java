/** Emulated GPUs for a program that knows nothing of them, as {@code rocm-loader run} gives it. */
package dev.rocmloader.cli.run;
