package dev.rocmloader.target.internal.file;

import dev.rocmloader.target.Container;
import dev.rocmloader.target.internal.bundle.Catalog;
import dev.rocmloader.target.internal.bundle.CompressedBundle;
import dev.rocmloader.target.internal.bundle.EntryId;
import dev.rocmloader.target.internal.bundle.OffloadBinary;
import dev.rocmloader.target.internal.bundle.OffloadBundle;
import dev.rocmloader.target.internal.bundle.Payload;
import dev.rocmloader.target.internal.bytes.ByteRange;
import dev.rocmloader.target.internal.bytes.Limits;
import dev.rocmloader.target.internal.bytes.Magic;
import dev.rocmloader.target.internal.chips.Target;
import dev.rocmloader.target.internal.elf.Elf;
import dev.rocmloader.target.internal.elf.Section;
import dev.rocmloader.target.internal.metadata.KpackReference;
import java.util.HexFormat;

/** Finds the images of a file by descending through its containers, reading only their headers. */
public final class ContainerWalk {
  private static final int SECTION_OFFLOADING = 0x6fff4c0b;

  private final OpenFile source;
  private final Catalog catalog;

  private ContainerWalk(OpenFile source) {
    this.source = source;
    catalog = new Catalog(source.contents.size());
  }

  public static Catalog read(OpenFile source) {
    ContainerWalk walk = new ContainerWalk(source);
    walk.file(source.contents);
    return walk.catalog;
  }

  private void file(ByteRange file) {
    Magic magic = Magic.of(file);
    if (magic == Magic.BITCODE || magic == Magic.SPIRV) {
      catalog.add(Target.UNKNOWN, file, Container.NONE, "");
    } else if (!member(file, "", 0)) {
      throw file.fault(0, whyUnreadable(file, magic));
    }
  }

  private static String whyUnreadable(ByteRange file, Magic magic) {
    if (file.size() == 0) {
      return "it is empty";
    }
    if (magic == Magic.THIN_ARCHIVE) {
      return "a thin archive only names its members; read those files instead";
    }
    if (magic == Magic.CUDA_FATBIN) {
      return "it is an NVIDIA fat binary; extract its cubins with cuobjdump";
    }
    return "it starts with "
        + HexFormat.ofDelimiter(" ").formatHex(file.head(8))
        + ", which is not a code object, offload bundle, OffloadBinary, ELF file or static archive";
  }

  /** Returns false if the format is not one that holds images. */
  private boolean member(ByteRange region, String location, int depth) {
    if (depth > Limits.NESTING) {
      throw region.fault(0, "archives are nested deeper than the limit of " + Limits.NESTING);
    }
    catalog.startUnit();
    switch (Magic.of(region)) {
      case ELF -> {
        if (depth == 0 || Elf.isSupported(region)) {
          elf(new Elf(region), location);
        }
      }
      case BUNDLE, COMPRESSED_BUNDLE, OFFLOAD_BINARY -> sequence(region, location, false);
      case ARCHIVE -> {
        Archive archive = new Archive(region);
        for (Archive.Member next = archive.next(); next != null; next = archive.next()) {
          member(next.contents(), within(location, next.name()), depth + 1);
        }
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private void elf(Elf elf, String location) {
    if (elf.isFor(Elf.EM_AMDGPU) || elf.isFor(Elf.EM_CUDA)) {
      elf.checkComplete();
      catalog.add(Target.UNKNOWN, elf.file, Container.NONE, location);
      return;
    }
    long covered = 0;
    for (Section section : elf.sections()) {
      if (!section.isInFile()) {
        continue;
      }
      String name = elf.name(section);
      if (name.equals(".rocm_kpack_ref")) {
        catalog.unlisted.add(KpackReference.describe(elf.contents(section)));
      } else if (name.equals(".nv_fatbin") || name.equals("__nv_relfatbin")) {
        catalog.unlisted.add(
            "holds CUDA's fat binaries, which cannot be read here. Extract their cubins with"
                + " cuobjdump.");
      }
      boolean isEntry = name.startsWith(Magic.BUNDLE.text);
      if (!isEntry
          && !name.equals(".hip_fatbin")
          && !name.startsWith(".llvm.offloading")
          && section.type() != SECTION_OFFLOADING) {
        continue;
      }
      ByteRange contents = elf.contents(section);
      covered += contents.size();
      if (covered > elf.file.size()) {
        throw contents.fault(0, "the sections that hold GPU code overlap");
      }
      if (isEntry) {
        // The old driver's -fgpu-rdc objects have a section for each entry.
        Target target = EntryId.parse(name.substring(Magic.BUNDLE.text.length()));
        if (target != null) {
          catalog.add(target, contents, Container.BUNDLE, location);
        }
      } else {
        sequence(contents, within(location, name), false);
      }
    }
  }

  /** A linker joins the containers of its inputs, with zeros between them. */
  private void sequence(ByteRange region, String location, boolean decompressed) {
    for (long at = region.skipZeros(0); at < region.size(); at = region.skipZeros(at)) {
      ByteRange rest = region.from(at, "a container");
      Magic magic = Magic.of(rest);
      if (magic == Magic.BUNDLE) {
        Container container = decompressed ? Container.COMPRESSED_BUNDLE : Container.BUNDLE;
        catalog.startUnit();
        at += OffloadBundle.read(rest, catalog, container, location);
      } else if (magic == Magic.OFFLOAD_BINARY) {
        Container container = decompressed ? Container.COMPRESSED_BUNDLE : Container.OFFLOAD_BINARY;
        at += OffloadBinary.read(rest, catalog, container, location);
      } else if (magic == Magic.COMPRESSED_BUNDLE && !decompressed) {
        CompressedBundle bundle = new CompressedBundle(rest, catalog);
        Payload payload = new Payload(bundle, source.payloads);
        sequence(new ByteRange(payload), location, true);
        payload.dropHead();
        at += bundle.size();
      } else {
        throw rest.fault(
            0,
            "expected "
                + (decompressed ? "an uncompressed" : "an")
                + " offload bundle or OffloadBinary, found "
                + HexFormat.ofDelimiter(" ").formatHex(rest.head(8)));
      }
    }
  }

  private static String within(String outer, String inner) {
    return outer.isEmpty() ? inner : outer + ":" + inner;
  }
}
