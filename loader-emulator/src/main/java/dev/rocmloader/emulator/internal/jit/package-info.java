/** Ways to tell the JVM's compiler what is constant, and what to compile by itself. */
package dev.rocmloader.emulator.internal.jit;
