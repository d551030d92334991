/** JUnit 5 conditions and parameters. Start at {@link dev.rocmloader.junit.RequiresGpu}. */
@NullMarked
package dev.rocmloader.junit;

import org.jspecify.annotations.NullMarked;
