package dev.rocmloader.junit.internal;

import static org.junit.platform.commons.support.AnnotationSupport.isAnnotated;

import dev.rocmloader.core.RocmException;
import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.core.internal.runtime.Forwarders;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.Doctor;
import dev.rocmloader.junit.OnEachGpu;
import dev.rocmloader.junit.RequiresGpu;
import java.lang.reflect.AnnotatedElement;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;

/**
 * Loads the runtime before a class with GPU tests is initialised, so that a JNI library which it
 * loads shares that. An extension on a method would come too late.
 */
public final class EarlyRuntime implements TestExecutionListener {
  private boolean tried;

  /** For the service loader. */
  public EarlyRuntime() {}

  @Override
  public void executionStarted(TestIdentifier test) {
    if (test.getSource().orElse(null) instanceof ClassSource source
        && hasGpuTests(source.getJavaClass())) {
      load();
    }
  }

  /** The doctor goes first, from a child process, as a broken driver may crash or hang. */
  private synchronized void load() {
    if (!tried) {
      tried = true;
      try {
        if (NativeRuntime.ifLoaded() == null && Doctor.examine().whyNoDevice().isEmpty()) {
          NativeRuntime.get();
        }
      } catch (RocmException | IllegalArgumentException e) {
        Log.debug("There is no runtime, which the tests' conditions will say", e);
      }
    }
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    Forwarders.warnOfSecondHip();
  }

  private static boolean hasGpuTests(Class<?> type) {
    return needsGpu(type)
        || !ReflectionSupport.findMethods(
                type, EarlyRuntime::needsGpu, HierarchyTraversalMode.TOP_DOWN)
            .isEmpty()
        || Stream.of(type.getDeclaredClasses())
            .anyMatch(inner -> isAnnotated(inner, Nested.class) && hasGpuTests(inner));
  }

  private static boolean needsGpu(AnnotatedElement element) {
    return isAnnotated(element, RequiresGpu.class) || isAnnotated(element, OnEachGpu.class);
  }
}
