package dev.rocmloader.junit;

import dev.rocmloader.core.Platform;
import dev.rocmloader.target.Feature;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Skips a test or a class, with the reason, unless the machine has such GPUs. They are looked for
 * in a child process, so a broken driver cannot end the test JVM. The setting {@code require} turns
 * skips into failures.
 *
 * <p>Each {@link dev.rocmloader.hip.Device} parameter gets another of the matching GPUs, and a
 * {@code List<Device>} gets them all. A GPU must match the annotations of the method, its class and
 * the classes around that.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith({GpuExtension.class, FaultBlame.class})
@SuppressWarnings("exports") // Only JUnit needs the extensions.
public @interface RequiresGpu {
  /** The platforms, of which the process must use one. By default either will do. */
  Platform[] platform() default {};

  /**
   * The chips, of which a GPU must be one. Each is a pattern with {@code *} and {@code ?}, such as
   * {@code gfx94*}, or a target id whose code must run on the GPU, such as {@code gfx90a:xnack-} or
   * {@code gfx11-generic}. A misspelt target id fails the test.
   */
  String[] arch() default {};

  /** The features, of which a GPU must have all. */
  Feature[] features() default {};

  /** The least number of matching GPUs. */
  int count() default 1;

  /**
   * Whether simulated GPUs that run no kernel count too. A test that says so must not read a
   * kernel's results. Emulated GPUs count without it.
   */
  boolean simulated() default false;

  /** Whether only hardware counts, and no emulated GPU, as for a test of speed. */
  boolean hardware() default false;
}
