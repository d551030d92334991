/** Finds accesses to global memory that nothing orders, whichever of them came first. */
package dev.rocmloader.emulator.internal.races;
