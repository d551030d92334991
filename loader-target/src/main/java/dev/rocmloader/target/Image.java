package dev.rocmloader.target;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;

/**
 * The code for one target in a {@link GpuBinary}. Its contents are read on demand, so the methods
 * that need them may throw {@link BinaryFormatException} or {@link java.io.UncheckedIOException},
 * and work only while the binary is open.
 */
public final class Image {
  /** What an image's bytes are. */
  public enum Format {
    /** A linked AMDGPU ELF file, which HIP can load. */
    CODE_OBJECT("co"),
    /** An AMDGPU ELF file that has yet to be linked. */
    RELOCATABLE("o"),
    /** An NVIDIA ELF file. */
    CUBIN("cubin"),
    /** LLVM bitcode, as {@code -fgpu-rdc} leaves it. */
    BITCODE("bc"),
    /** A SPIR-V module. */
    SPIRV("spv"),
    /** Anything else. */
    OTHER("bin");

    final String extension;

    Format(String extension) {
      this.extension = extension;
    }
  }

  private final Source source;
  private final int index;
  private final TargetId target;
  private final Region contents;
  private final Container container;
  private final String location;

  Image(
      Source source,
      int index,
      TargetId target,
      Region contents,
      Container container,
      String location) {
    this.source = source;
    this.index = index;
    this.target = target;
    this.contents = contents;
    this.container = container;
    this.location = location;
  }

  /**
   * Returns the target that the container gives, or else the image's own. It is {@code amdgcnspirv}
   * for AMD's SPIR-V, and {@code unknown} where neither names a chip.
   */
  public TargetId target() {
    return target;
  }

  /** Returns what directly holds the image. */
  public Container container() {
    return container;
  }

  /** Returns the archive member and section it is in, such as {@code a.o:.hip_fatbin}, or "". */
  public String location() {
    return location;
  }

  /** Returns the size in bytes, decompressed. */
  public long size() {
    return contents.size();
  }

  /** Returns the format, by the image's first bytes. */
  public Format format() {
    return formatOf(contents());
  }

  /** Returns the code object version, or nothing if this is not an AMDGPU ELF file. */
  public OptionalInt codeObjectVersion() {
    return isAmdElf()
        ? OptionalInt.of(new CodeObject(new Elf(contents)).version())
        : OptionalInt.empty();
  }

  /** Parses the kernels, anew on each call. Only AMDGPU ELF files list any. */
  public List<KernelInfo> kernels() {
    return isAmdElf() ? new CodeObject(new Elf(contents)).kernels() : List.of();
  }

  /** Returns a copy of the image. {@link #writeTo} copes with ones that the heap cannot hold. */
  public byte[] bytes() {
    return contents().toArray();
  }

  /** Writes the image to a stream, which stays open. */
  public void writeTo(OutputStream out) throws IOException {
    InputStream in = contents().stream();
    byte[] buffer = new byte[1 << 16];
    for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
      out.write(buffer, 0, count);
    }
  }

  /**
   * Writes the image into a folder, creating that if need be, and returns the file. The name is
   * made of the binary's, the image's index and its target, such as {@code
   * libk.so.3.gfx90a_xnack+.co}; no name from inside the binary is used.
   *
   * @throws FileAlreadyExistsException if something other than this image has that name
   */
  public Path extractTo(Path folder) throws IOException {
    String stem = source.fileName.replaceAll("[^\\w.+-]", "_");
    String name =
        stem.substring(0, Math.min(stem.length(), 150))
            + "."
            + index
            + "."
            + target.toString().replace(':', '_')
            + "."
            + format().extension;
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    Path file = folder.resolve(name);
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      if (isCopiedAt(file)) {
        return file;
      }
      throw new FileAlreadyExistsException(
          file.toString(), null, "it exists with other contents; remove it or use another folder");
    }
    // CREATE_NEW does not follow a link that appears in the meantime.
    OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW);
    try (out) {
      writeTo(out);
    } catch (IOException | RuntimeException e) {
      Files.deleteIfExists(file);
      throw e;
    }
    return file;
  }

  private boolean isCopiedAt(Path file) throws IOException {
    if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) || Files.size(file) != size()) {
      return false;
    }
    try (InputStream theirs = Files.newInputStream(file);
        InputStream ours = contents.stream()) {
      for (long done = 0; done < size(); done += 1 << 16) {
        if (!Arrays.equals(ours.readNBytes(1 << 16), theirs.readNBytes(1 << 16))) {
          return false;
        }
      }
      return true;
    }
  }

  /** Checks that an ELF image is whole, and is really code for the device. */
  void checkLoadableOn(TargetId device) {
    new Elf(contents()).checkComplete();
    TargetId own = ownTarget(contents);
    if (own.namesChip() && !own.runsOn(device)) {
      throw contents.fault(
          0,
          "the image labelled "
              + target
              + " holds code for "
              + own
              + ", which does not run on "
              + device);
    }
  }

  private boolean isAmdElf() {
    Format format = format();
    return format == Format.CODE_OBJECT || format == Format.RELOCATABLE;
  }

  private Region contents() {
    source.checkOpen();
    return contents;
  }

  static Format formatOf(Region contents) {
    Magic magic = Magic.of(contents);
    if (magic == Magic.ELF && Elf.isSupported(contents)) {
      Elf elf = new Elf(contents);
      if (elf.machine() == Elf.MACHINE_AMDGPU) {
        return elf.isRelocatable() ? Format.RELOCATABLE : Format.CODE_OBJECT;
      }
      return elf.machine() == Elf.MACHINE_CUDA ? Format.CUBIN : Format.OTHER;
    }
    return magic == Magic.BITCODE
        ? Format.BITCODE
        : magic == Magic.SPIRV ? Format.SPIRV : Format.OTHER;
  }

  /** The target that an image's own header states. */
  static TargetId ownTarget(Region contents) {
    return switch (formatOf(contents)) {
      case CODE_OBJECT, RELOCATABLE -> new CodeObject(new Elf(contents)).target();
      case CUBIN -> Cubin.target(new Elf(contents));
      case BITCODE, SPIRV, OTHER -> TargetId.UNKNOWN;
    };
  }

  @Override
  public String toString() {
    return "image " + index + " (" + target + ") of " + source.name;
  }
}
