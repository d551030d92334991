package dev.rocmloader.tests.architecture;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The groups of source files that all depend on each other. */
final class ClassCycles {
  private final Map<String, Set<String>> uses = new TreeMap<>();

  ClassCycles(JavaClasses classes) {
    for (JavaClass type : classes) {
      Set<String> used = uses.computeIfAbsent(file(type), unused -> new HashSet<>());
      type.getDirectDependenciesFromSelf().forEach(use -> used.add(file(use.getTargetClass())));
    }
  }

  Set<Set<String>> largerThan(int files) {
    Map<String, Set<String>> reach = new HashMap<>();
    uses.keySet().forEach(file -> reach.put(file, reachedFrom(file, new TreeSet<>())));
    Set<Set<String>> cycles = new HashSet<>();
    reach.forEach(
        (file, reached) -> {
          Set<String> cycle = new TreeSet<>(reached);
          cycle.removeIf(other -> !reach.get(other).contains(file));
          if (cycle.size() > files) {
            cycles.add(cycle);
          }
        });
    return cycles;
  }

  private Set<String> reachedFrom(String file, Set<String> reached) {
    if (uses.containsKey(file) && reached.add(file)) {
      uses.get(file).forEach(used -> reachedFrom(used, reached));
    }
    return reached;
  }

  private static String file(JavaClass type) {
    return type.getBaseComponentType().getName().split("\\$")[0];
  }
}
