/** The NVIDIA platform: the CUDA driver and NVRTC. */
package dev.rocmloader.hip.internal.nvidia;
