/** From source files to a cached code object, on either platform. */
package dev.rocmloader.hip.internal.compile;
