/** The meaning of each instruction, once for all generations. */
package dev.rocmloader.emulator.internal.instructions;
