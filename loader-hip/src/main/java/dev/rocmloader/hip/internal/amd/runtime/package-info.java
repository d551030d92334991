/** HIP's functions, and driving a device through them. */
package dev.rocmloader.hip.internal.amd.runtime;
