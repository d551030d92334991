package dev.rocmloader.tests.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.rocmloader.core.NativeHandle;
import dev.rocmloader.core.Platform;
import dev.rocmloader.tests.harness.Needs;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Holds the code to the layout in docs/architecture.md. */
class ArchitectureTest {
  private static final List<Path> MODULES =
      Arrays.stream(Needs.ROOT.toFile().listFiles((root, name) -> name.startsWith("loader-")))
          .map(File::toPath)
          .toList();
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .importPaths(MODULES.stream().map(module -> module.resolve("target/classes")).toList());

  private static final String[] PLATFORMS = {"..hip.internal.amd..", "..hip.internal.nvidia.."};

  @Test
  void everyModuleIsLookedAt() {
    for (Path module : MODULES) {
      String name = module.getFileName().toString().split("-")[1];
      assertThat(CODE.containPackage("dev.rocmloader." + name)).as(name).isTrue();
    }
  }

  @Test
  void internalPackagesFormNoCycle() {
    slices()
        .matching("dev.rocmloader.(**)")
        .should()
        .beFreeOfCycles()
        .check(CODE.that(describe("are internal", ArchitectureTest::isInternal)));
  }

  @Test
  void theEngineHasNoCycleOfMoreThanAHandfulOfClasses() {
    ClassCycles cycles =
        new ClassCycles(
            CODE.that(resideInAnyPackage("..hip.internal.(timeline|stream|memory|copy|graph)")));
    assertThat(cycles.largerThan(6)).isEmpty();
  }

  @Test
  void internalsUseOnlyTheValuesAndExceptionsThatTheirModuleExports() {
    assertThat(
            CODE.stream()
                .filter(ArchitectureTest::isInternal)
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(
                    use ->
                        isHandleOf(
                            use.getOriginClass(), use.getTargetClass().getBaseComponentType()))
                .map(use -> use.getDescription()))
        .isEmpty();
  }

  @Test
  void onlyThePlatformsAndWhatPicksOneNameAPlatform() {
    noClasses()
        .that()
        .resideOutsideOfPackages(PLATFORMS)
        .and()
        .haveNameNotMatching(
            ".*\\.core\\.(Platform|internal\\.(discovery\\.(Rocm|Cuda)Layout|runtime\\.Machine))")
        .and()
        // @RequiresRocm is a user's own question.
        .doNotHaveSimpleName("RocmCondition")
        .should()
        .accessFieldWhere(
            describe(
                "it is a platform",
                access -> access.getTargetOwner().isEquivalentTo(Platform.class)))
        .check(CODE);
  }

  @Test
  void onlyWhatPicksAPlatformKnowsItsClasses() {
    for (String platform : PLATFORMS) {
      noClasses()
          .that()
          .resideOutsideOfPackages(platform, "..hip.internal.platform")
          .should()
          .dependOnClassesThat()
          .resideInAPackage(platform)
          .check(CODE);
    }
  }

  private static boolean isInternal(JavaClass type) {
    return type.getPackageName().contains(".internal");
  }

  private static boolean isHandleOf(JavaClass internal, JavaClass used) {
    boolean exportedByItsModule =
        internal.getPackageName().startsWith(used.getPackageName() + ".internal");
    return exportedByItsModule
        && !used.isEnum()
        && !used.isRecord()
        && !used.isAnnotation()
        // What users' own types implement.
        && !used.isEquivalentTo(NativeHandle.class)
        && !used.isAssignableTo(Throwable.class);
  }
}
