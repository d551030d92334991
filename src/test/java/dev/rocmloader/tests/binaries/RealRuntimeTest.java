package dev.rocmloader.tests.binaries;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import dev.rocmloader.core.Rocm;
import dev.rocmloader.core.SharedLibrary;
import dev.rocmloader.target.Bundles;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Outcome;
import dev.rocmloader.tests.harness.RealRocm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What we write, given to the real HIP on the simulated driver. */
class RealRuntimeTest {
  /** Passes each file as it is to hipModuleLoadData, and prints whether a kernel came out. */
  public static final class RawLoad {
    public static void main(String[] files) throws IOException {
      SharedLibrary hip = Rocm.runtime().open("amdhip64");
      for (String file : files) {
        byte[] bytes = Files.readAllBytes(Path.of(file));
        try (Memory image = new Memory(bytes.length)) {
          image.write(0, bytes, 0, bytes.length);
          PointerByReference module = new PointerByReference();
          boolean found =
              call(hip, "hipModuleLoadData", module, image) == 0
                  && call(
                          hip,
                          "hipModuleGetFunction",
                          new PointerByReference(),
                          module.getValue(),
                          "mixed")
                      == 0
                  && call(hip, "hipModuleUnload", module.getValue()) == 0;
          System.out.println(found ? "loaded" : "refused");
        }
      }
    }

    private static int call(SharedLibrary library, String name, Object... arguments) {
      return Function.getFunction(new Pointer(library.require(name))).invokeInt(arguments);
    }
  }

  /** The device's image is neither the first nor the last. */
  private static Map<TargetId, byte[]> images() {
    Map<TargetId, byte[]> images = new HashMap<>();
    for (String target : List.of("gfx90a:xnack+", "gfx1030", "gfx803")) {
      images.put(TargetId.parse(target), Llvm.read(Fixtures.codeObject(target, 4)));
    }
    return images;
  }

  private static Outcome loadRaw(RealRocm rocm, byte[] file) {
    return Jvm.on(Jdk.PANAMA)
        .rocm(rocm)
        .set("simulate", "gfx1030")
        .run(RawLoad.class, Llvm.write("k.hipfb", file))
        .succeeded();
  }

  @ParameterizedTest
  @EnumSource
  void hipLoadsOurBundle(RealRocm rocm) {
    assertThat(loadRaw(rocm, Bundles.bundle(images())).out().lines()).containsExactly("loaded");
  }

  /** ROCm 5.2 predates the format, and crashes if it is given one. */
  @Test
  void hip6LoadsOurCompressedBundle() {
    assertThat(loadRaw(RealRocm.CONDA_6_3, Bundles.compressedBundle(images())).out().lines())
        .containsExactly("loaded");
  }
}
