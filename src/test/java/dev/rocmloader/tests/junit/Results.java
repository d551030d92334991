package dev.rocmloader.tests.junit;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.util.Map;
import java.util.TreeMap;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Event;
import org.junit.platform.testkit.engine.EventType;

/** Runs a class through the JUnit Platform test kit. */
final class Results {
  private Results() {}

  /** By name: "passed", or "skipped: " or "failed: " and the reason. */
  static Map<String, String> of(Class<?> sample) {
    return of(sample, Map.of());
  }

  static Map<String, String> of(Class<?> sample, Map<String, String> configuration) {
    Map<String, String> results = new TreeMap<>();
    for (Event event :
        EngineTestKit.engine("junit-jupiter")
            .selectors(selectClass(sample))
            .configurationParameters(configuration)
            .execute()
            .allEvents()
            .list()) {
      TestDescriptor test = event.getTestDescriptor();
      String name = test.getDisplayName().replaceFirst("\\(.*", "");
      if (event.getType() == EventType.SKIPPED) {
        results.put(name, "skipped: " + event.getRequiredPayload(String.class));
      } else if (event.getType() == EventType.FINISHED) {
        TestExecutionResult result = event.getRequiredPayload(TestExecutionResult.class);
        result
            .getThrowable()
            .ifPresent(
                e ->
                    results.put(
                        name,
                        result.getStatus() == TestExecutionResult.Status.ABORTED
                            ? "skipped: " + e.getMessage()
                            : "failed: "
                                + e.getMessage()
                                + (e.getCause() == null ? "" : " " + e.getCause())));
        if (test.isTest()) {
          results.putIfAbsent(name, "passed");
        }
      }
    }
    return results;
  }
}
