/** The choice between the two platforms. */
package dev.rocmloader.hip.internal.platform;
