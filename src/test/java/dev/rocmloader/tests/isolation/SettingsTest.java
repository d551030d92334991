package dev.rocmloader.tests.isolation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.core.Rocm;
import dev.rocmloader.core.RocmRuntime;
import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Settings and failures that show only in a whole process. */
class SettingsTest {
  /** Loads; after a failure, tries again with the setting that the arguments give. */
  static final class Load {
    public static void main(String[] retry) {
      try {
        RocmRuntime runtime = Rocm.runtime();
        System.out.println(runtime.isolation() + " " + runtime.ffi());
      } catch (UnavailableException | IllegalArgumentException e) {
        System.out.println(e.getMessage());
        if (retry.length > 0) {
          Rocm.configure().set(retry[0], retry[1]).apply();
          main(new String[0]);
        }
      }
    }
  }

  @Test
  void thePropertyWinsOverTheVariable() {
    Jvm jvm = jvm().env("ROCM_LOADER_ISOLATION", "local").env("ROCM_LOADER_FFI", "panama");
    assertThat(load(jvm.set("ffi", "jna"))).isEqualTo("LOCAL jna\n");
  }

  @Test
  void aWrongVariableIsNamed() {
    assertThat(load(jvm().env("ROCM_LOADER_ISOLATION", "on")))
        .contains("ROCM_LOADER_ISOLATION is \"on\"", "namespace");
  }

  @Test
  void panamaNeedsANewerJdk() {
    assertThat(load(Natives.standIn(Jdk.JNA).set("ffi", "panama"))).contains("JDK 22", "JDK 17");
  }

  @Test
  void aPreloadNeedsTheNamespace() {
    assertThat(load(jvm().set("isolation", "local").set("preload", Natives.library("tracer"))))
        .contains("preload works only in a namespace");
  }

  @Test
  void aFailedLoadCanBeTriedAgainWithOtherSettings(@TempDir Path folder) throws IOException {
    assertThat(load(Jvm.on(Jdk.PANAMA).set("path", folder), "path", Natives.standInRocm()))
        .contains("No usable ROCm")
        .endsWith("NAMESPACE panama\n");

    // ld.so refuses this one, after the root and the anchor have been written.
    Path source = Files.writeString(folder.resolve("p.c"), "void gone(); void f() { gone(); }");
    Natives.link(folder.resolve("unresolved.so"), source);
    assertThat(load(jvm().set("preload", folder.resolve("unresolved.so")), "preload", ""))
        .contains("unresolved.so: undefined symbol: gone")
        .endsWith("NAMESPACE panama\n");
  }

  @Test
  void aShimThatDoesNotLoadGivesTheLoadersReason(@TempDir Path entry) throws IOException {
    Files.writeString(Natives.resourceFolder(entry).resolve("librocm-loader-shim.so"), "short");
    Jvm jvm = jvm();
    jvm.classPath().add(0, entry.toString());
    assertThat(load(jvm)).contains("The native shim did not load", "file too short");
  }

  private static Jvm jvm() {
    return Natives.standIn(Jdk.PANAMA);
  }

  private static String load(Jvm jvm, Object... retry) {
    return jvm.run(Load.class, retry).succeeded().all();
  }
}
