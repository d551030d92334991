/** What an instruction reads, writes and waits for, as its text shows. The checks go by that. */
package dev.rocmloader.emulator.internal.effects;
