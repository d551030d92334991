/** What HSA and HIP do alike: opening code, checking a grid and arguments, and reporting faults. */
package dev.rocmloader.hsa.internal.launch;
