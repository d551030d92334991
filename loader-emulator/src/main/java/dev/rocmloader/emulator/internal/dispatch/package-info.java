/** Runs one packet: its workgroups, their waves, and the threads that take them. */
package dev.rocmloader.emulator.internal.dispatch;
