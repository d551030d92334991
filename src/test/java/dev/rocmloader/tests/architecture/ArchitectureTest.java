package dev.rocmloader.tests.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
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
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the code to the layout in docs/internals/architecture.md. */
class ArchitectureTest {
  private static final List<Path> MODULES =
      Arrays.stream(Needs.ROOT.toFile().listFiles((root, name) -> name.startsWith("loader-")))
          .map(File::toPath)
          .toList();
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .importPaths(MODULES.stream().map(module -> module.resolve("target/classes")).toList());

  private static final String INTERNAL = "dev.rocmloader.hip.internal.";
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
  void noCycleHasMoreThanAHandfulOfClasses() {
    JavaClasses internals = CODE.that(describe("are internal", ArchitectureTest::isInternal));
    assertThat(new ClassCycles(internals).largerThan(6)).isEmpty();
  }

  @Test
  void eachPackageOfLoaderHipUsesOnlyThoseBelowItInTheTable() throws IOException {
    String page = Files.readString(Needs.ROOT.resolve("docs/internals/architecture.md"));
    String table = page.split("\\| Package \\| Its one job \\|")[1].split("\n\n")[0];
    List<String> order =
        Pattern.compile("(?m)^\\| `([\\w/]+)`")
            .matcher(table)
            .results()
            .map(row -> INTERNAL + row.group(1).replace('/', '.'))
            .toList();
    assertThat(
            CODE.stream()
                .map(JavaClass::getPackageName)
                .filter(name -> name.startsWith(INTERNAL))
                .distinct())
        .containsExactlyInAnyOrderElementsOf(order);
    assertThat(
            CODE.stream()
                .filter(type -> order.contains(type.getPackageName()))
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(
                    use ->
                        order
                            .subList(0, order.indexOf(use.getOriginClass().getPackageName()))
                            .contains(use.getTargetClass().getPackageName()))
                .map(use -> use.getDescription()))
        .isEmpty();
  }

  /** The exported package of loader-hip is as large as the API. */
  @Test
  void noInternalFolderHasFarMoreThanTwentyFiles() {
    Map<String, Long> counts =
        files().collect(Collectors.groupingBy(JavaClass::getPackageName, Collectors.counting()));
    counts.remove("dev.rocmloader.emulator.internal.instructions");
    assertThat(counts).allSatisfy((folder, count) -> assertThat(count).as(folder).isLessThan(23));
  }

  @Test
  void noTwoHiddenClassesShareAName() {
    assertThat(files().map(JavaClass::getSimpleName)).doesNotHaveDuplicates();
  }

  /** loader-target describes the targets, and a build compares its results for several. */
  @Test
  void onlyWhatPicksAPlatformAsksATargetForIt() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "..rocmloader.target..", "..hip.internal.platform", "..cli.generate")
        .should()
        .accessTargetWhere(
            describe("it is isNvidia", access -> access.getName().equals("isNvidia")))
        .check(CODE);
  }

  /** Surefire leaves such classes to the tests that run them in a JVM of their own. */
  @Test
  void everyClassOfChecksIsRunByAnother() throws IOException {
    Map<String, String> sources = new HashMap<>();
    try (Stream<Path> all = Files.walk(Needs.ROOT.resolve("src/test/java"))) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        sources.put(file.getFileName().toString().replace(".java", ""), Files.readString(file));
      }
    }
    assertThat(sources.keySet().stream().filter(name -> name.matches("\\w+Checks")))
        .isNotEmpty()
        .allSatisfy(
            name -> {
              // The lists of areas leave the suffix out.
              String area = name.replace("Checks", "");
              Pattern use =
                  Pattern.compile("\\b%s(\\.(class|main|ALL)|\\(\\))|\"%s\"".formatted(name, area));
              assertThat(sources.values().stream().anyMatch(use.asPredicate())).as(name).isTrue();
            });
  }

  private static Stream<JavaClass> files() {
    return CODE.stream()
        .filter(
            type ->
                isInternal(type) && type.isTopLevelClass() && !type.getName().endsWith("-info"));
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
