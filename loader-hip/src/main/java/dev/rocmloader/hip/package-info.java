/**
 * The GPU API. Start at {@link dev.rocmloader.hip.Hip}, {@link dev.rocmloader.hip.Hiprtc} or {@link
 * dev.rocmloader.hip.Arch}.
 */
@NullMarked
package dev.rocmloader.hip;

import org.jspecify.annotations.NullMarked;
