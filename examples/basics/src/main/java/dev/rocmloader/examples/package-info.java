/** Short programs that use the public API alone. */
@NullMarked
package dev.rocmloader.examples;

import org.jspecify.annotations.NullMarked;
