/** The shapes that instructions share, so that a meaning is only a function. */
package dev.rocmloader.emulator.internal.forms;
