/** The interface between the API and the two platforms, and the checked calls. */
@NullMarked
package dev.rocmloader.hip.internal;

import org.jspecify.annotations.NullMarked;
