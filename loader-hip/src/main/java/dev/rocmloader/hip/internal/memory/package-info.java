/** Allocating and pooling memory, and the order of the work that uses it. */
package dev.rocmloader.hip.internal.memory;
