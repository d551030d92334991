/** The NVIDIA platform: the CUDA driver and NVRTC. */
@NullMarked
package dev.rocmloader.hip.internal.nvidia;

import org.jspecify.annotations.NullMarked;
