/** Finds ROCm and CUDA by reading files, and knows how their versions differ. */
package dev.rocmloader.core.internal.discovery;
