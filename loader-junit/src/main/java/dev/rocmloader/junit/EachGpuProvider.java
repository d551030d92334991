package dev.rocmloader.junit;

import dev.rocmloader.core.internal.host.Setting;
import dev.rocmloader.hip.DeviceInfo;
import dev.rocmloader.hip.Diagnosis;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;

/** Carries out {@link OnEachGpu}. */
final class EachGpuProvider implements TestTemplateInvocationContextProvider {
  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return true;
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    Diagnosis machine = GpuExtension.machine(context);
    if (isTemplateWithoutEmulator(context)) {
      return Stream.of(new Missing(context.getDisplayName()));
    }
    return new GpuDemand(context)
        .matches(machine).stream().map(machine.devices()::get).map(Invocation::new);
  }

  /** Reports count tests, and would overlook a template that failed before it had any. */
  static boolean isTemplateWithoutEmulator(ExtensionContext context) {
    Diagnosis machine = GpuExtension.machine(context);
    return Setting.EMULATE.value() != null
        && AnnotationSupport.isAnnotated(context.getTestMethod(), OnEachGpu.class)
        && context.getParent().flatMap(ExtensionContext::getTestMethod).isEmpty()
        && (machine.whyNoDevice().isPresent() || GpuExtension.unknownChips(machine).isPresent());
  }

  private record Missing(String name) implements TestTemplateInvocationContext {
    @Override
    public String getDisplayName(int index) {
      return name;
    }
  }

  private record Invocation(DeviceInfo gpu)
      implements TestTemplateInvocationContext, BeforeEachCallback {
    @Override
    public String getDisplayName(int index) {
      String kind = gpu.emulated() ? "emulated " : gpu.simulated() ? "simulated " : "";
      return "GPU " + gpu.ordinal() + ": " + kind + gpu.target().processor();
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
      return List.of(this);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
      GpuExtension.putFirst(context, gpu.ordinal());
    }
  }
}
