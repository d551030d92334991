/** Timing work on the device's clock. */
package dev.rocmloader.hip.internal.timing;
