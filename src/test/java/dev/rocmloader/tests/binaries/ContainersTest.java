package dev.rocmloader.tests.binaries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;

import dev.rocmloader.target.Bundles;
import dev.rocmloader.target.Container;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.Image;
import dev.rocmloader.target.KernelInfo;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.tests.harness.Needs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ContainersTest {
  private static List<Image> images(Path file) {
    return GpuBinary.of(Llvm.read(file)).images();
  }

  private static void assertHoldsTheUnbundledImages(List<Image> images, Container container) {
    assertThat(images)
        .map(image -> image.target().toString())
        .containsExactlyInAnyOrderElementsOf(Fixtures.TARGETS);
    for (Image image : images) {
      assertThat(image.container()).isEqualTo(container);
      assertThat(image.bytes()).isEqualTo(Llvm.read(Fixtures.unbundled(image.target().toString())));
    }
  }

  @Test
  void aBundleHoldsWhatClangUnbundles() {
    assertHoldsTheUnbundledImages(images(Fixtures.bundle()), Container.BUNDLE);
  }

  @ParameterizedTest
  @CsvSource({"22, 3", "19, 2"})
  void aCompressedBundleHoldsWhatClangPutIn(int llvm, byte version) {
    assertThat(Llvm.read(Fixtures.compressed(llvm))[4]).isEqualTo(version);
    assertHoldsTheUnbundledImages(images(Fixtures.compressed(llvm)), Container.COMPRESSED_BUNDLE);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void version1BundlesEndWhereTheirStreamsDo(boolean zlib) {
    Path file = Fixtures.compressedVersion1(zlib);
    assertThat(Llvm.run("clang-offload-bundler-19 --list --type=o", "--input=" + file))
        .contains(Fixtures.TARGETS);
    byte[] one = Llvm.read(file);
    List<Image> images =
        GpuBinary.of(ByteBuffer.allocate(2 * one.length).put(one).put(one).array()).images();
    assertThat(images).hasSize(6);
    assertHoldsTheUnbundledImages(images.subList(3, 6), Container.COMPRESSED_BUNDLE);
  }

  @ParameterizedTest
  @ValueSource(ints = {19, 22})
  void anOffloadBinaryHoldsWhatLlvmPutIn(int llvm) {
    assertHoldsTheUnbundledImages(images(Fixtures.offloadBinary(llvm)), Container.OFFLOAD_BINARY);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLibraryOrProgramHasABundleFromEachObject(boolean shared) throws IOException {
    try (GpuBinary binary = GpuBinary.open(Fixtures.linked(shared))) {
      List<Image> images = binary.images();
      assertThat(images).hasSize(4).map(Image::location).containsOnly(".hip_fatbin");
      assertHoldsTheUnbundledImages(images.subList(0, 3), Container.COMPRESSED_BUNDLE);
      assertThat(binary.select(TargetId.parse("gfx1030")).kernels())
          .map(KernelInfo::name)
          .containsExactly("second");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"gnu", "bsd"})
  void anArchiveMayMixFormats(String format) {
    List<Image> images = images(Fixtures.archive(format));
    assertHoldsTheUnbundledImages(images.subList(0, 3), Container.COMPRESSED_BUNDLE);
    assertThat(images.subList(2, images.size()))
        .extracting(Image::location, Image::container, Image::format)
        .containsExactly(
            tuple(
                "an-object-with-a-long-name.o:.hip_fatbin",
                Container.COMPRESSED_BUNDLE,
                Image.Format.CODE_OBJECT),
            tuple("new.o:.llvm.offloading", Container.OFFLOAD_BINARY, Image.Format.BITCODE),
            tuple("gfx1100-22-v5.co", Container.NONE, Image.Format.CODE_OBJECT));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void bitcodeIsListedExtractedAndExplained(boolean newDriver, @TempDir Path folder)
      throws IOException {
    try (GpuBinary binary = GpuBinary.open(Fixtures.relocatableDeviceCode(newDriver))) {
      assertThat(binary.images()).hasSize(1);
      assertThat(Llvm.run("llvm-dis-22 -o -", binary.images().get(0).extractTo(folder)))
          .contains("@hungry");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> binary.select(TargetId.parse("gfx942:xnack-")))
          .withMessageContainingAll("gfx942 is LLVM bitcode", "without -fgpu-rdc");
    }
  }

  @Test
  void aHostFileWithoutGpuCodeHasNoImages() throws IOException {
    try (GpuBinary binary = GpuBinary.open(Path.of(Needs.program("gcc")))) {
      assertThat(binary.images()).isEmpty();
      assertThatIllegalArgumentException()
          .isThrownBy(() -> binary.select(TargetId.parse("gfx942")))
          .withMessageContaining("no GPU code");
    }
  }

  @ParameterizedTest
  @CsvSource({"19, BUNDLE", "22, BUNDLE", "19, COMPRESSED_BUNDLE", "22, COMPRESSED_BUNDLE"})
  void clangUnbundlesWhatWeConvert(int llvm, Container container) {
    Path ours =
        Llvm.write("ours.hipfb", Bundles.convert(images(Fixtures.offloadBinary(22)), container));
    for (String target : Fixtures.TARGETS) {
      Path out = Llvm.path("out.co");
      Fixtures.unbundle(llvm, ours, target, out);
      assertThat(out).hasSameBinaryContentAs(Fixtures.unbundled(target));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"llvm-offload-binary-22", "clang-offload-packager-19"})
  void llvmUnpacksOurOffloadBinary(String tool) {
    Path ours =
        Llvm.write(
            "ours.bin", Bundles.convert(images(Fixtures.compressed(22)), Container.OFFLOAD_BINARY));
    for (String target : Fixtures.TARGETS) {
      Path out = Llvm.path("out.co");
      Llvm.run(tool, ours, "--image=file=" + out + ",triple=amdgcn-amd-amdhsa,arch=" + target);
      assertThat(out).hasSameBinaryContentAs(Fixtures.unbundled(target));
    }
    assertThat(Llvm.findAll("^producer +(\\S+)", Llvm.run("llvm-objdump-22 --offloading", ours)))
        .containsExactly("hip", "hip", "hip");
  }
}
