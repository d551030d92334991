package dev.rocmloader.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Skips a test or a class, with the reason, unless ROCm is installed. That is enough to compile; it
 * needs no GPU, and the check loads nothing. The setting {@code require} turns skips into failures.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(RocmCondition.class)
@SuppressWarnings("exports") // Only JUnit needs the extensions.
public @interface RequiresRocm {}
