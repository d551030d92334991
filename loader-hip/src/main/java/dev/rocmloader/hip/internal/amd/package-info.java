/** The AMD platform: HIP and HIPRTC. */
@NullMarked
package dev.rocmloader.hip.internal.amd;

import org.jspecify.annotations.NullMarked;
