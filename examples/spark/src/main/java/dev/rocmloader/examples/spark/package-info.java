/** A Spark job whose tasks use the GPUs that Spark gives them. */
@NullMarked
package dev.rocmloader.examples.spark;

import org.jspecify.annotations.NullMarked;
