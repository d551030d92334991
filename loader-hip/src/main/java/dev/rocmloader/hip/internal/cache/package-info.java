/** Compiled code on disk, by a hash of what it was made from. */
package dev.rocmloader.hip.internal.cache;
