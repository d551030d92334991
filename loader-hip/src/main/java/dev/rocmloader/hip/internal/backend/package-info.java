/** What a platform must provide. */
package dev.rocmloader.hip.internal.backend;
