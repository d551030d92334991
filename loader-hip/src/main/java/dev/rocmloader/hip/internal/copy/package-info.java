/** Fills, and copies between buffers and Java memory. */
package dev.rocmloader.hip.internal.copy;
