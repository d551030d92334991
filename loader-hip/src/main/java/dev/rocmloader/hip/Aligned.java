package dev.rocmloader.hip;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Raises the alignment of a record that stands for a C struct, or of one of its components, as
 * {@code alignas} does. A record for {@code float4} needs 16.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.RECORD_COMPONENT, ElementType.FIELD})
public @interface Aligned {
  /** The alignment in bytes, a power of two. */
  int value();
}
