/** Compiling with HIPRTC, and linking with comgr. */
package dev.rocmloader.hip.internal.amd.compiler;
