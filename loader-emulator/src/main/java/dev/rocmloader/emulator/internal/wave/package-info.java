/** The state that instructions work on. */
package dev.rocmloader.emulator.internal.wave;
