/** Recorded work as a graph of the runtime. */
package dev.rocmloader.hip.internal.graph;
