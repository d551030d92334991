package dev.rocmloader.target;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BundlesTest {
  private static final TargetId GFX942 = TargetId.parse("gfx942");

  @Test
  void randomImagesSurviveAnyChainOfConversions() {
    Random random = new Random(3);
    List<Container> containers =
        List.of(Container.BUNDLE, Container.COMPRESSED_BUNDLE, Container.OFFLOAD_BINARY);
    List<TargetId> targets = new ArrayList<>(TargetId.known());
    Stream.of("gfx90a:sramecc-:xnack+", "gfx9-generic:xnack-", "sm_90a")
        .map(TargetId::parse)
        .forEach(targets::add);
    for (int round = 0; round < 100; round++) {
      Collections.shuffle(targets, random);
      Map<TargetId, byte[]> images = new LinkedHashMap<>();
      for (TargetId target : targets.subList(0, 1 + random.nextInt(6))) {
        byte[] noise = new byte[random.nextInt(9000)];
        random.nextBytes(noise);
        // Noise does not compress, so these magics reach the compressed data as they are.
        images.put(
            target,
            Crafted.join(
                noise, "?CCOB__CLANG_OFFLOAD_BUNDLE__".getBytes(US_ASCII), new byte[round % 3]));
      }
      byte[] file = Bundles.bundle(images);
      for (int step = 0; step < 4; step++) {
        Container container = containers.get(random.nextInt(3));
        file = Bundles.convert(GpuBinary.of(file).images(), container);
        assertThat(GpuBinary.of(file).images())
            .hasSize(images.size())
            .allSatisfy(
                image -> {
                  assertThat(image.container()).isEqualTo(container);
                  assertThat(image.bytes()).isEqualTo(images.get(image.target()));
                });
      }
      assertThat(Bundles.convert(GpuBinary.of(file).images(), Container.BUNDLE))
          .isEqualTo(Bundles.bundle(images));
    }
  }

  @Test
  void theMostSpecificEntryIsWrittenFirst() {
    Map<TargetId, byte[]> images = new LinkedHashMap<>();
    Stream.of("gfx9-4-generic", "gfx942", "gfx942:xnack-")
        .forEach(t -> images.put(TargetId.parse(t), new byte[1]));
    assertThat(GpuBinary.of(Bundles.bundle(images)).images())
        .map(image -> image.target().toString())
        .containsExactly("gfx942:xnack-", "gfx942", "gfx9-4-generic");
  }

  @Test
  void whatARuntimeCouldNotLoadIsNotWritten() {
    byte[] bundle = Bundles.bundle(Map.of(GFX942, Crafted.codeObject("gfx942")));
    Map<String, Runnable> mistakes =
        Map.of(
            "0 images", () -> Bundles.bundle(Map.of()),
            "is empty", () -> Bundles.bundle(Map.of(GFX942, new byte[0])),
            "built for gfx1100",
                () -> Bundles.bundle(Map.of(GFX942, Crafted.codeObject("gfx1100"))),
            "container already", () -> Bundles.offloadBinary(Map.of(GFX942, bundle)),
            "same target",
                () ->
                    Bundles.convert(
                        GpuBinary.of(Crafted.join(bundle, bundle)).images(), Container.BUNDLE));
    mistakes.forEach(
        (reason, mistake) ->
            assertThatIllegalArgumentException()
                .isThrownBy(mistake::run)
                .withMessageContaining(reason));
  }
}
