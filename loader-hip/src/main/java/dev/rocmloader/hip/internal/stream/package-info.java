/** A device in use: its streams and events, and the lifetime of what they work on. */
package dev.rocmloader.hip.internal.stream;
