/** What ends a kernel early. */
package dev.rocmloader.emulator.internal.checks;
