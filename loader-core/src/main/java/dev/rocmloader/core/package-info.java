/** Settings, and the process's one runtime. Start at {@link dev.rocmloader.core.Rocm}. */
@NullMarked
package dev.rocmloader.core;

import org.jspecify.annotations.NullMarked;
