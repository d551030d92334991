/** The chips that the emulator runs, and how their generations differ. */
package dev.rocmloader.emulator.internal.chips;
