package dev.rocmloader.target;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class GpuBinaryTest {
  private static final String ID = "hipv4-amdgcn-amd-amdhsa--gfx942";
  private static final byte[] CODE = Crafted.codeObject("gfx942");
  private static final byte[] BUNDLE = Crafted.bundle(CODE, ID);

  @TempDir Path folder;

  private static BinaryFormatException refusal(byte[] file) {
    return catchThrowableOfType(
        BinaryFormatException.class, () -> GpuBinary.of(file).images().forEach(Image::kernels));
  }

  private static byte[] withNote(String note) {
    return Crafted.codeObject(0x4c, note.getBytes(ISO_8859_1));
  }

  @ParameterizedTest
  @CsvSource({
    "hip-amdgcn-amd-amdhsa-gfx906, gfx906",
    "hip-amdgcn-amd-amdhsa-gfx10-3-generic, gfx10-3-generic",
    "hipv4-amdgcn-amd-amdhsa--gfx9-4-generic:sramecc+:xnack-, gfx9-4-generic:sramecc+:xnack-",
    "hipv4-amdgcn-amd-amdhsa-unknown-gfx1300, gfx1300",
    "hipv4-amdgcn-amd-amdhsa--gfx1250-strict, gfx1250-strict",
    "hip-amdgpu9.42-amd-amdhsa--gfx942:xnack+, gfx942:xnack+",
    "hip-amdgpu11.7-amd-amdhsa-, gfx11-7-generic",
    "openmp-nvptx64-nvidia-cuda--sm_80, sm_80",
    "openmp-amdgcn-amd-amdhsa, gfx942"
  })
  void entryIdsAreReadFromTheLeftAndHostsLeftOut(String id, String target) {
    byte[] bundle =
        Crafted.bundle(
            CODE,
            "host-x86_64-unknown-linux",
            "host-x86_64-unknown-linux--",
            "host-x86_64-pc-linux-gnu-",
            id);
    assertThat(GpuBinary.of(bundle).images())
        .map(image -> image.target().toString())
        .containsExactly(target);
  }

  @Test
  void aChipNewerThanTheTableIsNamedByItsNote() {
    byte[] note = "\201\255amdhsa.target\272amdgcn-amd-amdhsa--gfx1300".getBytes(ISO_8859_1);
    assertThat(GpuBinary.of(Crafted.codeObject(0xfe, note)).images().get(0).target())
        .hasToString("gfx1300");
  }

  @ParameterizedTest
  @CsvSource({
    "7, 0x500550, sm_80",
    "7, 0x5a0d5a, sm_90a",
    "8, 0x6006402, sm_100",
    "8, 0x600640a, sm_100a"
  })
  void cubinFlagsAreReadInBothLayouts(byte abi, int flags, String target) {
    ByteBuffer cubin =
        Crafted.buffer(CODE.length)
            .put(CODE)
            .put(8, abi)
            .putShort(18, (short) 190)
            .putInt(48, flags);
    assertThat(GpuBinary.of(cubin.array()).select(TargetId.parse(target)).target())
        .hasToString(target);
  }

  @Test
  void offloadBinaryVersion2HasSeveralEntriesAndSizedValues() {
    ByteBuffer file =
        Crafted.buffer(300).putInt(0xad10ff10).putInt(2).putLong(300).putLong(32).putLong(2);
    file.putLong(0x40001).putLong(112).putLong(2).putLong(290).putLong(4);
    file.putLong(0x40001).putLong(160).putLong(2).putLong(294).putLong(6);
    file.putLong(208).putLong(220).putLong(17).putLong(215).putLong(237).putLong(6);
    file.putLong(208).putLong(220).putLong(17).putLong(215).putLong(243).putLong(7);
    file.put("triple\0arch\0amdgcn-amd-amdhsagfx942gfx1100".getBytes(US_ASCII));
    assertThat(GpuBinary.of(file.array()).images())
        .map(image -> image.target() + " " + image.size())
        .containsExactly("gfx942 4", "gfx1100 6");
  }

  @Test
  void aFaultGivesItsOffsetAndCause() {
    BinaryFormatException fault =
        refusal(Crafted.join(BUNDLE, new byte[100], "junk".getBytes(US_ASCII)));
    assertThat(fault.offset()).isEqualTo(BUNDLE.length + 100);
    assertThat(fault).hasMessageContainingAll("offset " + fault.offset(), "found 6a 75 6e 6b");
    assertThat(refusal(new byte[0])).hasMessageContaining("empty");
    assertThat(refusal("__global__".getBytes(US_ASCII))).hasMessageContaining("not a code object");
    assertThat(refusal("!<thin>\n".getBytes(US_ASCII))).hasMessageContaining("thin archive");
  }

  @Test
  void countsPastTheLimitsAreRefused() {
    assertThat(refusal(Crafted.buffer(BUNDLE.length).put(BUNDLE).putLong(24, -1).array()))
        .hasMessageContaining("limit of 4096");
    assertThat(refusal(Crafted.buffer(BUNDLE.length).put(BUNDLE).putLong(48, 1L << 40).array()))
        .hasMessageContaining("limit of 1024");
    assertThat(
            refusal(
                Crafted.bundle(
                    new byte[100_000], Collections.nCopies(40, ID).toArray(String[]::new))))
        .hasMessageContaining("overlap");
    String kernels = "\201\256amdhsa.kernels";
    assertThat(refusal(withNote(kernels + "\335\377\377\377\377")))
        .hasMessageContaining("past its end");
    assertThat(refusal(withNote(kernels + "\335\0\20\0\0" + "\200".repeat(1 << 20))))
        .hasMessageContaining("limit of 1000000");
    assertThat(
            refusal(withNote(kernels + "\221\201\245.args\335\0\2\0\0" + "\200".repeat(1 << 17))))
        .hasMessageContaining("limit of 65536");
  }

  @Test
  void nestingIsLimitedOrHarmless() throws Exception {
    byte[] archive = BUNDLE;
    for (int depth = 0; depth < 8; depth++) {
      archive = Crafted.archive("a", archive);
    }
    assertThat(GpuBinary.of(archive).images()).hasSize(1);
    assertThat(refusal(Crafted.archive("a", archive))).hasMessageContaining("limit of 8");
    byte[] once = Crafted.compressed(BUNDLE, BUNDLE.length);
    assertThat(refusal(Crafted.compressed(once, once.length))).hasMessageContaining("uncompressed");
    assertThat(
            GpuBinary.of(withNote("\201\241x" + "\221".repeat(1_000_000) + "\0"))
                .images()
                .get(0)
                .kernels())
        .isEmpty();
  }

  @Test
  void decompressedSizesAreLimitedAndChecked() throws Exception {
    assertThat(refusal(Crafted.compressed(BUNDLE, 1L << 40)))
        .hasMessageContaining("over the limit");
    assertThat(refusal(Crafted.compressed(BUNDLE, 1L << 30)))
        .hasMessageContaining("over the limit");
    assertThat(refusal(Crafted.compressed(BUNDLE, BUNDLE.length + 1)))
        .hasMessageContaining("header states");
    assertThat(refusal(Crafted.compressed(Crafted.join(BUNDLE, new byte[9]), BUNDLE.length)))
        .hasMessageContaining("header states");
  }

  @Test
  void listingDoesNotDecompressPastTheEntryTable() throws Exception {
    byte[] bundle = Crafted.bundle(new byte[1 << 20], ID);
    byte[] file = Crafted.compressed(bundle, bundle.length);
    file[24] ^= 1;
    Image image = GpuBinary.of(file).images().get(0);
    assertThat(image.size()).isEqualTo(1 << 20);
    assertThatExceptionOfType(BinaryFormatException.class)
        .isThrownBy(image::bytes)
        .withMessageContaining("checksum");
  }

  @Test
  void extractionStaysInItsFolderWhateverAnEntryIsCalled() throws IOException {
    byte[] bundle =
        Crafted.bundle(
            new byte[] {1}, "hip-amdgcn-amd-amdhsa--../../escaped", ID + ":/../../escaped+");
    Path out = folder.resolve("a/b/out");
    for (Image image : GpuBinary.of(Crafted.archive("../../escaped/", bundle)).images()) {
      image.extractTo(out);
    }
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(files.filter(Files::isRegularFile))
          .containsExactlyInAnyOrder(
              out.resolve("image.0.unknown.bin"), out.resolve("image.1.gfx942.bin"));
    }
  }

  @Test
  void extractionRepeatsButNeitherOverwritesNorFollowsLinks() throws IOException {
    Image image = GpuBinary.of(BUNDLE).images().get(0);
    Path file = image.extractTo(folder);
    assertThat(image.extractTo(folder)).isEqualTo(file).hasBinaryContent(CODE);
    Files.write(file, new byte[CODE.length]);
    assertThatThrownBy(() -> image.extractTo(folder))
        .isInstanceOf(FileAlreadyExistsException.class);
    assertThat(file).hasBinaryContent(new byte[CODE.length]);
    Files.delete(file);
    Files.createSymbolicLink(file, folder.resolve("elsewhere"));
    assertThatThrownBy(() -> image.extractTo(folder))
        .isInstanceOf(FileAlreadyExistsException.class);
    assertThat(folder.resolve("elsewhere")).doesNotExist();
  }

  @Test
  void aFileThatIsRewrittenIsRefusedAndOneThatIsReplacedStaysAsItWas() throws IOException {
    byte[] newer = new byte[20_000];
    Arrays.fill(newer, (byte) 1);
    Path file = Files.write(folder.resolve("k"), Crafted.bundle(new byte[20_000], ID));
    Path next = Files.write(folder.resolve("next"), Crafted.bundle(newer, ID));
    Files.setLastModifiedTime(next, FileTime.fromMillis(0));
    try (GpuBinary replaced = GpuBinary.open(file)) {
      Files.move(next, file, StandardCopyOption.REPLACE_EXISTING);
      assertThat(replaced.images().get(0).bytes()).containsOnly(0);
    }
    try (GpuBinary rewritten = GpuBinary.open(file)) {
      Files.write(file, Crafted.bundle(new byte[20_000], ID));
      assertThatExceptionOfType(BinaryFormatException.class)
          .isThrownBy(rewritten.images().get(0)::bytes)
          .withMessageContaining("has changed since it was opened");
    }
  }

  @Test
  void aFileThatShrinksOrClosesGivesAnExceptionAndAnInterruptNone() throws IOException {
    Path file = Files.write(folder.resolve("k"), Crafted.bundle(new byte[20_000], ID));
    Image image;
    try (GpuBinary binary = GpuBinary.open(file)) {
      image = binary.images().get(0);
      Thread.currentThread().interrupt();
      assertThat(image.bytes()).hasSize(20_000);
      assertThat(Thread.interrupted()).isTrue();
      Files.write(file, new byte[10]);
      assertThatExceptionOfType(BinaryFormatException.class)
          .isThrownBy(image::bytes)
          .withMessageContaining("cut short");
    }
    assertThatIllegalStateException().isThrownBy(image::bytes).withMessageContaining("closed");
    assertThatThrownBy(() -> GpuBinary.open(folder)).hasMessageContaining("not a regular file");
  }
}
