package dev.rocmloader.core.internal.shim;

import dev.rocmloader.core.internal.host.Host;
import dev.rocmloader.target.BinaryFormatException;
import dev.rocmloader.target.internal.bytes.ByteRange;
import dev.rocmloader.target.internal.bytes.FileStorage;
import dev.rocmloader.target.internal.bytes.Magic;
import dev.rocmloader.target.internal.elf.Elf;
import dev.rocmloader.target.internal.elf.Segment;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Checks a library before ld.so sees it: mapping a truncated file kills the process. */
final class ElfLibrary {
  private static final boolean IS_X86 = Host.PROCESSOR.equals("x86_64");
  private static final int EM_X86_64 = 62;
  private static final int EM_AARCH64 = 183;
  private static final int DT_NEEDED = 1;
  private static final int DT_STRTAB = 5;
  private static final int DT_RPATH = 15;
  private static final int DT_RUNPATH = 29;
  private static final int LONGEST_NAME = 256;

  /** Spack lists a prefix for each package that a library depends on, however indirectly. */
  private static final int LONGEST_RUN_PATH = 1 << 16;

  private ElfLibrary() {}

  /**
   * Returns what a sound file asks of ld.so.
   *
   * @throws IOException saying what is wrong with the file
   */
  static LibraryFile check(Path library) throws IOException {
    FileStorage storage = new FileStorage(library);
    try {
      ByteRange file = new ByteRange(storage);
      if (file.size() >= 4 && Magic.of(file) != Magic.ELF) {
        throw new IOException(library + " is not an ELF library");
      } else if (!Elf.isSupported(file) || !new Elf(file).isFor(IS_X86 ? EM_X86_64 : EM_AARCH64)) {
        throw new IOException(library + " is not built for " + Host.PROCESSOR);
      }
      return read(library, new Elf(file));
    } catch (BinaryFormatException e) {
      throw new IOException(library + " is truncated", e);
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    } finally {
      storage.close();
    }
  }

  private static LibraryFile read(Path library, Elf elf) {
    List<Segment> segments = elf.segments();
    ByteBuffer dynamic = ByteBuffer.allocate(0);
    boolean executableStack = IS_X86; // There, ld.so assumes the worst of a file that does not say.
    for (Segment segment : segments) {
      switch (segment.type()) {
        case Segment.PT_LOAD -> elf.contents(segment);
        case Segment.PT_DYNAMIC -> dynamic = elf.contents(segment).read("the dynamic section");
        case Segment.PT_GNU_STACK -> executableStack = (segment.flags() & Segment.PF_X) != 0;
        default -> {}
      }
    }
    ByteRange strings = elf.file.slice(0, 0, "the names");
    for (long address : values(dynamic, DT_STRTAB)) {
      for (Segment segment : segments) {
        long within = address - segment.address();
        if (segment.type() == Segment.PT_LOAD && within >= 0 && within < segment.fileSize()) {
          strings = elf.contents(segment).from(within, "the names");
        }
      }
    }
    List<String> runPath = texts(strings, dynamic, DT_RUNPATH);
    runPath = runPath.isEmpty() ? texts(strings, dynamic, DT_RPATH) : runPath;
    return new LibraryFile(
        texts(strings, dynamic, DT_NEEDED), folders(library, runPath), executableStack);
  }

  /** Relative entries are left out, as they would load from the working folder. */
  private static List<Path> folders(Path library, List<String> runPaths) {
    String origin = library.toAbsolutePath().resolveSibling("").toString();
    List<Path> folders = new ArrayList<>();
    for (String runPath : runPaths) {
      for (String entry : runPath.split(":", -1)) {
        File folder = new File(entry.replace("${ORIGIN}", "$ORIGIN").replace("$ORIGIN", origin));
        if (folder.isAbsolute() && folder.isDirectory()) {
          folders.add(folder.toPath());
        }
      }
    }
    return folders;
  }

  private static List<String> texts(ByteRange strings, ByteBuffer dynamic, int tag) {
    List<String> texts = new ArrayList<>();
    for (long at : values(dynamic, tag)) {
      texts.add(strings.text(at, tag == DT_NEEDED ? LONGEST_NAME : LONGEST_RUN_PATH, "a name"));
    }
    return texts;
  }

  /** The dynamic section is pairs of a tag and a value, up to a tag of 0. */
  private static List<Long> values(ByteBuffer dynamic, int tag) {
    List<Long> values = new ArrayList<>();
    for (int at = 0; at + 16 <= dynamic.limit() && dynamic.getLong(at) != 0; at += 16) {
      if (dynamic.getLong(at) == tag) {
        values.add(dynamic.getLong(at + Long.BYTES));
      }
    }
    return values;
  }
}
