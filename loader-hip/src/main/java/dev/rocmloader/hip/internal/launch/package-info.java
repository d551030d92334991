/** Loaded code, and the checks and layout of a launch. */
package dev.rocmloader.hip.internal.launch;
