/** Which devices there are, and which one {@code native:N} means. */
package dev.rocmloader.hip.internal.arch;
