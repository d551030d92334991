/** A stereo matcher, with a plain Java version to check it against. */
@NullMarked
package dev.rocmloader.examples.stereo;

import org.jspecify.annotations.NullMarked;
