/** The library's own threads. */
package dev.rocmloader.hip.internal.threads;
