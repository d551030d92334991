/** The way round for copies that the runtime gets wrong, or makes only after waiting. */
package dev.rocmloader.hip.internal.relay;
