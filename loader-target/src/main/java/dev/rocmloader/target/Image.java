package dev.rocmloader.target;

import dev.rocmloader.target.internal.bundle.StoredImage;
import dev.rocmloader.target.internal.bytes.ByteRange;
import dev.rocmloader.target.internal.bytes.WholeFiles;
import dev.rocmloader.target.internal.elf.CodeObject;
import dev.rocmloader.target.internal.elf.DeviceCode;
import dev.rocmloader.target.internal.elf.Elf;
import dev.rocmloader.target.internal.file.OpenFile;
import dev.rocmloader.target.internal.loading.SavedNames;
import dev.rocmloader.target.internal.metadata.KernelNote;
import dev.rocmloader.target.internal.types.KernelTypes;
import dev.rocmloader.target.internal.types.Signature;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;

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

  private final OpenFile source;
  private final int index;
  private final StoredImage stored;

  Image(OpenFile source, int index, StoredImage stored) {
    this.source = source;
    this.index = index;
    this.stored = stored;
  }

  /**
   * Returns the target that the container gives, or else the image's own. It is {@code amdgcnspirv}
   * for AMD's SPIR-V, and {@code unknown} where neither names a chip.
   */
  public TargetId target() {
    return new TargetId(stored.target());
  }

  /** Returns what directly holds the image. */
  public Container container() {
    return stored.container();
  }

  /** Returns the archive member and section it is in, such as {@code a.o:.hip_fatbin}, or "". */
  public String location() {
    return stored.location();
  }

  /** Returns the size in bytes, decompressed. */
  public long size() {
    return stored.contents().size();
  }

  /** Returns the format, by the image's first bytes. */
  public Format format() {
    return DeviceCode.formatOf(contents());
  }

  /** Returns the code object version, or nothing if this is not an AMDGPU ELF file. */
  public OptionalInt codeObjectVersion() {
    return isAmdElf()
        ? OptionalInt.of(new CodeObject(new Elf(contents())).version())
        : OptionalInt.empty();
  }

  /** Parses the kernels, anew on each call. Only AMDGPU ELF files list any. */
  public List<KernelInfo> kernels() {
    List<KernelInfo> kernels = new ArrayList<>();
    if (isAmdElf()) {
      for (KernelNote kernel : new CodeObject(new Elf(contents())).kernels()) {
        kernels.add(new KernelInfo(kernel));
      }
    }
    return List.copyOf(kernels);
  }

  /** Returns the symbol for each name expression that this library compiled the image with. */
  public Map<String, String> loweredNames() {
    return SavedNames.read(contents());
  }

  /**
   * Returns kernels' declarations by their symbols, such as {@code scale(float a, float* x)}. They
   * are there if this library built the image, or if it has debug information.
   */
  public Map<String, String> signatures() {
    return spelt(KernelTypes.declared(contents()));
  }

  /** As {@link #signatures}, but without the debug information, which is slow to read. */
  public Map<String, String> savedSignatures() {
    return spelt(KernelTypes.saved(contents()));
  }

  private static Map<String, String> spelt(Map<String, Signature> signatures) {
    Map<String, String> all = new TreeMap<>();
    signatures.forEach((symbol, each) -> all.put(symbol, each.toString()));
    return Collections.unmodifiableMap(all);
  }

  /** Returns a copy of the image. {@link #writeTo} copes with ones that the heap cannot hold. */
  public byte[] bytes() {
    byte[] bytes = contents().toArray();
    source.checkUnchanged();
    return bytes;
  }

  /** Writes the image to a stream, which stays open. */
  public void writeTo(OutputStream out) throws IOException {
    InputStream in = contents().stream();
    byte[] buffer = new byte[1 << 16];
    for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
      out.write(buffer, 0, count);
    }
    source.checkUnchanged();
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
            + stored.target().toString().replace(':', '_')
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
    } catch (IOException e) {
      Files.deleteIfExists(file);
      throw WholeFiles.failure(file, e);
    } catch (RuntimeException e) {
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
        InputStream ours = stored.contents().stream()) {
      for (long done = 0; done < size(); done += 1 << 16) {
        if (!Arrays.equals(ours.readNBytes(1 << 16), theirs.readNBytes(1 << 16))) {
          return false;
        }
      }
      return true;
    }
  }

  private boolean isAmdElf() {
    Format format = format();
    return format == Format.CODE_OBJECT || format == Format.RELOCATABLE;
  }

  private ByteRange contents() {
    source.checkOpen();
    return stored.contents();
  }

  @Override
  public String toString() {
    return "image " + index + " (" + stored.target() + ") of " + source.name;
  }
}
