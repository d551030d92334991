package dev.rocmloader.target.internal.loading;

import dev.rocmloader.target.TargetId;
import dev.rocmloader.target.internal.bytes.ArrayStorage;
import dev.rocmloader.target.internal.bytes.Region;
import dev.rocmloader.target.internal.chips.Chip;
import dev.rocmloader.target.internal.elf.CodeObject;
import dev.rocmloader.target.internal.elf.Elf;
import dev.rocmloader.target.internal.elf.WaveResources;
import dev.rocmloader.target.internal.loading.Sections.Section;
import dev.rocmloader.target.internal.loading.Symbols.Data;
import dev.rocmloader.target.internal.metadata.MetadataNote;
import dev.rocmloader.target.internal.metadata.NoteSchema;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A code object that ROCm can be given. Its loader trusts every offset, index and name, so damage
 * to any of them would end the process. Damage to instructions or data cannot be seen.
 */
public final class LoadableCode {
  /** The symbols of the variables, and the alignment in bytes of each kernel's arguments. */
  public record Exports(
      Set<String> variables,
      Map<String, Integer> argumentAlignments,
      Map<String, ByteBuffer> descriptors) {
    /** The largest block of a kernel for which a device has registers. */
    public int mostThreads(String kernel, TargetId device) {
      ByteBuffer descriptor = descriptors.get(kernel);
      Chip chip = Chip.nearest(device.processor());
      return descriptor == null
          ? Integer.MAX_VALUE
          : WaveResources.of(descriptor, chip.family).mostThreads(chip);
    }
  }

  private static final int DESCRIPTOR_SIZE = 64;
  private static final int ENTRY_OFFSET = 16;
  private static final int ENTRY_ALIGNMENT = 256;
  private static final String MANAGED = ".managed";

  private final Sections sections;
  private final Segments segments;
  private final Symbols dynamic;
  private final Map<String, Data> exported;
  private final NoteSchema notes;
  private final ByteBuffer bytes;

  /**
   * Checks an AMDGPU ELF file.
   *
   * @param newWords whether the runtime may know metadata that is newer than this library
   * @throws dev.rocmloader.target.BinaryFormatException with the place and the cause
   */
  public LoadableCode(byte[] image, boolean newWords) {
    Region file = new Region(new ArrayStorage("the code object", image));
    CodeObject object = new CodeObject(new Elf(file));
    sections = new Sections(file, ByteBuffer.wrap(image).order(ByteOrder.LITTLE_ENDIAN));
    notes = new NoteSchema(newWords);
    object.metadataNotes(notes::check);
    if (!notes.found()) {
      throw file.fault(0, "the code object has no metadata note, without which HIP cannot load it");
    }
    segments = new Segments(sections);
    Section dynamicTable = sections.only(Sections.DYNAMIC_SYMBOLS);
    if (dynamicTable == null) {
      throw file.fault(0, "the code object has no dynamic symbols; link it with ld.lld -shared");
    }
    Section fullTable = sections.only(Sections.SYMBOLS);
    dynamic = new Symbols(sections, segments, dynamicTable);
    Symbols full = fullTable == null ? null : new Symbols(sections, segments, fullTable);
    exported = dynamic.exported;
    boolean whole = agrees(full) && SymbolRepair.hasBothNames(sections);
    for (Section section : sections.all) {
      if (section.isLinkersRelocations()) {
        whole = false;
      } else if (section.type() == Sections.RELOCATIONS) {
        sections.require(
            sections.get(section.link(), section.at()).equals(dynamicTable) && section.info() == 0,
            section.at(),
            "relocations do not use the dynamic symbols");
        dynamic.checkRelocations(section);
      }
    }
    notes.kernels().forEach((name, kernel) -> checkDescriptor(name, kernel.symbol()));
    exported.forEach(this::checkManaged);
    bytes = whole ? sections.bytes : SymbolRepair.of(sections, dynamicTable);
  }

  /** What to give the runtime. */
  public ByteBuffer bytes() {
    return bytes.asReadOnlyBuffer();
  }

  /** What is worth keeping once the runtime has its copy of the bytes. */
  public Exports exports() {
    Set<String> variables = new HashSet<>(exported.keySet());
    variables.removeIf(symbol -> !hasVariable(symbol));
    Map<String, Integer> alignments = new HashMap<>();
    notes.kernels().forEach((name, kernel) -> alignments.put(name, kernel.argumentAlignment()));
    Map<String, ByteBuffer> descriptors = new HashMap<>();
    notes
        .kernels()
        .forEach((name, kernel) -> descriptors.put(name, copyOfDescriptor(kernel.symbol())));
    return new Exports(variables, alignments, descriptors);
  }

  private ByteBuffer copyOfDescriptor(String symbol) {
    int offset = Objects.requireNonNull(exported.get(symbol)).offset();
    return ByteBuffer.allocate(DESCRIPTOR_SIZE)
        .put(0, sections.bytes, offset, DESCRIPTOR_SIZE)
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  /** About how much of a device's memory it takes, with its variables. */
  public long memoryBytes() {
    return sections.all.stream().filter(Section::isMapped).mapToLong(Section::size).sum();
  }

  /** The symbol whose address a variable starts with, or null. */
  public @Nullable String pointee(String variable) {
    Data pointer = exported.get(variable);
    for (Section section : sections.all) {
      if (pointer != null && section.type() == Sections.RELOCATIONS && section.isMapped()) {
        String symbol = dynamic.relocatedAt(section, pointer.address());
        if (symbol != null) {
          return symbol;
        }
      }
    }
    return null;
  }

  private boolean hasVariable(String symbol) {
    Data data = exported.get(symbol);
    return data != null && data.size() > 0 && !symbol.endsWith(MetadataNote.DESCRIPTOR_SUFFIX);
  }

  /** HIP lists the dynamic symbols, and aborts if HSA does not find one among the others. */
  private boolean agrees(@Nullable Symbols full) {
    if (full == null) {
      return false;
    }
    boolean same = full.exported.size() == exported.size();
    for (Map.Entry<String, Data> each : exported.entrySet()) {
      Data one = each.getValue();
      Data other = full.exported.get(each.getKey());
      same &= other != null;
      sections.require(
          other == null || (other.address() == one.address() && other.size() == one.size()),
          one.at(),
          "the two symbol tables disagree");
    }
    return same;
  }

  private void checkDescriptor(String kernel, String symbol) {
    Data descriptor = exported.get(symbol);
    if (descriptor == null || !symbol.endsWith(MetadataNote.DESCRIPTOR_SUFFIX)) {
      throw sections.file.fault(
          0, "the kernel " + kernel + " has no descriptor, so the code object is damaged");
    }
    sections.require(
        descriptor.section().type() != Sections.NO_BITS
            && descriptor.section().holds(descriptor.address(), DESCRIPTOR_SIZE)
            && descriptor.address() % DESCRIPTOR_SIZE == 0,
        descriptor.at(),
        "a kernel's descriptor is misplaced");
    long entry = descriptor.address() + sections.bytes.getLong(descriptor.offset() + ENTRY_OFFSET);
    boolean inCode = false;
    for (Section section : sections.all) {
      inCode |= section.isCode() && section.holds(entry, Integer.BYTES);
    }
    sections.require(
        inCode && entry % ENTRY_ALIGNMENT == 0,
        descriptor.offset(),
        "a kernel starts outside the code");
  }

  /** HIP copies a pointer into the symbol without the suffix, as many bytes as that has. */
  private void checkManaged(String symbol, Data data) {
    if (symbol.contains(MANAGED)) {
      Data pointer = exported.get(symbol.substring(0, symbol.length() - MANAGED.length()));
      sections.require(
          hasVariable(symbol) && pointer != null && pointer.size() == Long.BYTES,
          data.at(),
          "a managed variable has no pointer");
    }
  }
}
