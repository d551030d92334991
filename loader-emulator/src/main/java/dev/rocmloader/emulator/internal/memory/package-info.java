/** Global memory, LDS and scratch, with their bounds. */
package dev.rocmloader.emulator.internal.memory;
