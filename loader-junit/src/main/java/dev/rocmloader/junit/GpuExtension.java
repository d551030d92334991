package dev.rocmloader.junit;

import dev.rocmloader.core.Rocm;
import dev.rocmloader.core.internal.host.Setting;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.Diagnosis;
import dev.rocmloader.hip.Doctor;
import dev.rocmloader.hip.Finding;
import dev.rocmloader.hip.Hip;
import java.lang.reflect.Constructor;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Carries out {@link RequiresGpu}: decides whether a test runs, and hands it its devices. */
final class GpuExtension implements ExecutionCondition, ParameterResolver, InvocationInterceptor {
  private static final Namespace NAMESPACE = Namespace.create(GpuExtension.class);
  private static final String FIRST = "the ordinal that comes first";

  /** The doctor is asked once for a whole run. */
  static Diagnosis machine(ExtensionContext context) {
    return Objects.requireNonNull(
        context
            .getRoot()
            .getStore(NAMESPACE)
            .getOrComputeIfAbsent(Diagnosis.class, key -> Doctor.examine(), Diagnosis.class));
  }

  /**
   * ROCm leaves out a chip that it does not know, and tests would pass without having run on it.
   */
  static Optional<Finding> unknownChips(Diagnosis machine) {
    return machine.findings().stream()
        .filter(finding -> finding.kind() == Finding.Kind.RUNTIME_TOO_OLD)
        .findFirst();
  }

  /** Makes this GPU the one that a test's first parameter gets. */
  static void putFirst(ExtensionContext context, int ordinal) {
    context.getStore(NAMESPACE).put(FIRST, ordinal);
  }

  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    GpuDemand demand = new GpuDemand(context);
    Diagnosis machine = machine(context);
    if (EachGpuProvider.isTemplateWithoutEmulator(context)) {
      return Skips.run("Its one invocation will fail");
    } else if (!demand.anyGpuCounts(machine)) {
      return machine
          .whyNoDevice()
          .map(Skips::noRuntime)
          .orElseGet(() -> Skips.noGpu(demand.whyNoneCounts(machine)));
    }
    Finding unknown = unknownChips(machine).orElse(null);
    if (unknown != null && Setting.EMULATE.value() != null) {
      throw new IllegalStateException(
          "rocm.loader.emulate names a GPU that is missing. " + unknown);
    }
    String shortfall = demand.shortfall(machine);
    if (shortfall != null) {
      return Skips.otherGpus(shortfall);
    }
    Rocm.runtime(); // Before the test loads a library that needs it.
    return Skips.run("The machine has the GPUs");
  }

  @Override
  public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
    return ExtensionContextScope.TEST_METHOD;
  }

  /** JUnit makes the instance before it asks a method's conditions, and a field may open a GPU. */
  @Override
  public <T> T interceptTestClassConstructor(
      Invocation<T> invocation,
      ReflectiveInvocationContext<Constructor<T>> call,
      ExtensionContext context)
      throws Throwable {
    try {
      return invocation.proceed();
    } catch (RuntimeException | LinkageError e) {
      ConditionEvaluationResult verdict = evaluateExecutionCondition(context);
      Assumptions.assumeFalse(verdict.isDisabled(), verdict.getReason().orElse(""));
      throw e;
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return isDevice(parameter.getParameter())
        || (parameter.getParameter().getParameterizedType() instanceof ParameterizedType type
            && type.getRawType().equals(List.class)
            && type.getActualTypeArguments()[0].equals(Device.class));
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    List<Integer> ordinals = new ArrayList<>(new GpuDemand(context).matches(machine(context)));
    if (!isDevice(parameter.getParameter())) {
      return ordinals.stream().map(Hip::device).toList();
    }
    Integer first = context.getStore(NAMESPACE).get(FIRST, Integer.class);
    if (first != null && ordinals.remove(first)) {
      ordinals.add(0, first);
    }
    long earlier =
        Arrays.stream(parameter.getDeclaringExecutable().getParameters(), 0, parameter.getIndex())
            .filter(GpuExtension::isDevice)
            .count();
    if (earlier >= ordinals.size()) {
      throw new ParameterResolutionException(
          ("%s takes more devices than the %s that match. Ask for them with @RequiresGpu(count ="
                  + " ...).")
              .formatted(parameter.getDeclaringExecutable(), ordinals.size()));
    }
    return Hip.device(ordinals.get((int) earlier));
  }

  private static boolean isDevice(Parameter parameter) {
    return parameter.getType().equals(Device.class);
  }
}
