package dev.rocmloader.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Stands in place of {@code @Test}, and runs the method once for each GPU, which its first {@link
 * dev.rocmloader.hip.Device} parameter gets. {@link RequiresGpu} narrows the GPUs, or lets
 * simulated ones in; with none that match, the test is skipped.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.ANNOTATION_TYPE, ElementType.METHOD})
@TestTemplate
@ExtendWith({GpuExtension.class, FaultBlame.class, EachGpuProvider.class})
@SuppressWarnings("exports") // Only JUnit needs the extensions.
public @interface OnEachGpu {}
