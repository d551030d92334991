package dev.rocmloader.target.internal.loading;

import dev.rocmloader.target.internal.chips.Chip;
import dev.rocmloader.target.internal.elf.CodeObject;
import dev.rocmloader.target.internal.elf.Elf;
import dev.rocmloader.target.internal.elf.Section;
import dev.rocmloader.target.internal.elf.SymbolTable.Entry;
import dev.rocmloader.target.internal.elf.WaveResources;
import dev.rocmloader.target.internal.metadata.MetadataNote;
import dev.rocmloader.target.internal.metadata.NoteSchema;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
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
    public int mostThreads(String kernel, String processor) {
      ByteBuffer descriptor = descriptors.get(kernel);
      Chip chip = Chip.nearest(processor);
      return descriptor == null
          ? Integer.MAX_VALUE
          : WaveResources.of(descriptor, chip.family).mostThreads(chip);
    }
  }

  private static final int DESCRIPTOR_SIZE = 64;
  private static final int ENTRY_OFFSET = 16;
  private static final int ENTRY_ALIGNMENT = 256;
  private static final String MANAGED = ".managed";

  private final Elf elf;
  private final SectionRules rules;
  private final SymbolRules dynamic;
  private final Map<String, Entry> exported;
  private final Map<String, ByteBuffer> descriptors = new HashMap<>();
  private final NoteSchema notes;
  private final ByteBuffer bytes;

  /**
   * Checks an AMDGPU ELF file.
   *
   * @param newWords whether the runtime may know metadata that is newer than this library
   * @throws dev.rocmloader.target.BinaryFormatException with the place and the cause
   */
  public LoadableCode(byte[] image, boolean newWords) {
    elf = Elf.of("the code object", image);
    rules = new SectionRules(elf);
    notes = new NoteSchema(newWords);
    new CodeObject(elf).metadataNotes(notes::check);
    if (!notes.found()) {
      throw elf.file.fault(
          0, "the code object has no metadata note, without which HIP cannot load it");
    }
    SegmentRules segments = new SegmentRules(rules);
    Section dynamicTable = elf.find(Section.SHT_DYNSYM);
    if (dynamicTable == null) {
      throw elf.file.fault(
          0, "the code object has no dynamic symbols; link it with ld.lld -shared");
    }
    Section fullTable = elf.find(Section.SHT_SYMTAB);
    dynamic = new SymbolRules(rules, segments, dynamicTable);
    exported = dynamic.exported;
    boolean whole =
        fullTable != null
            && agrees(new SymbolRules(rules, segments, fullTable))
            && SymbolRepair.hasBothNames(elf);
    for (Section section : elf.sections()) {
      if (section.isLinkersRelocations()) {
        whole = false;
      } else if (section.type() == Section.SHT_RELA) {
        rules.require(
            rules.get(section.link(), section.at()).is(dynamicTable) && section.info() == 0,
            section.at(),
            "relocations do not use the dynamic symbols");
        dynamic.checkRelocations(section);
      }
    }
    notes.kernels().forEach((name, kernel) -> checkDescriptor(name, kernel.symbol()));
    exported.forEach(this::checkManaged);
    bytes = whole ? ByteBuffer.wrap(image) : SymbolRepair.of(image, rules, dynamicTable);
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
    return new Exports(variables, alignments, descriptors);
  }

  /** About how much of a device's memory it takes, with its variables. */
  public long memoryBytes() {
    return elf.sections().stream()
        .filter(each -> each.has(Section.SHF_ALLOC))
        .mapToLong(Section::size)
        .sum();
  }

  /** The symbol whose address a variable starts with, or null. */
  public @Nullable String pointee(String variable) {
    return dynamic.pointee(variable);
  }

  private boolean hasVariable(String symbol) {
    Entry data = exported.get(symbol);
    return data != null && data.size() > 0 && !symbol.endsWith(MetadataNote.DESCRIPTOR_SUFFIX);
  }

  /** HIP lists the dynamic symbols, and aborts if HSA does not find one among the others. */
  private boolean agrees(SymbolRules full) {
    boolean same = full.exported.size() == exported.size();
    for (Map.Entry<String, Entry> each : exported.entrySet()) {
      Entry one = each.getValue();
      Entry other = full.exported.get(each.getKey());
      same &= other != null;
      rules.require(
          other == null || (other.value() == one.value() && other.size() == one.size()),
          one.at(),
          "the two symbol tables disagree");
    }
    return same;
  }

  private void checkDescriptor(String kernel, String symbol) {
    Entry descriptor = exported.get(symbol);
    if (descriptor == null || !symbol.endsWith(MetadataNote.DESCRIPTOR_SUFFIX)) {
      throw elf.file.fault(
          0,
          ("the kernel %s has no exported descriptor, so ROCm cannot load the code object. Either"
                  + " that is damaged, or the kernel has internal linkage, as one that"
                  + " -fgpu-allow-device-init makes for a variable has")
              .formatted(kernel));
    }
    Section section = elf.section(descriptor.section());
    rules.require(
        section.isInFile()
            && section.holds(descriptor.value(), DESCRIPTOR_SIZE)
            && descriptor.value() % DESCRIPTOR_SIZE == 0,
        descriptor.at(),
        "a kernel's descriptor is misplaced");
    long at = section.offset() + descriptor.value() - section.address();
    ByteBuffer fields = elf.file.read(at, DESCRIPTOR_SIZE, "a kernel descriptor");
    descriptors.put(kernel, fields);
    long entry = descriptor.value() + fields.getLong(ENTRY_OFFSET);
    boolean inCode = false;
    for (Section each : elf.sections()) {
      inCode |= each.has(Section.SHF_EXECINSTR) && each.holds(entry, Integer.BYTES);
    }
    rules.require(inCode && entry % ENTRY_ALIGNMENT == 0, at, "a kernel starts outside the code");
  }

  /** HIP copies a pointer into the symbol without the suffix, as many bytes as that has. */
  private void checkManaged(String symbol, Entry data) {
    if (symbol.contains(MANAGED)) {
      Entry pointer = exported.get(symbol.substring(0, symbol.length() - MANAGED.length()));
      rules.require(
          hasVariable(symbol) && pointer != null && pointer.size() == Long.BYTES,
          data.at(),
          "a managed variable has no pointer");
    }
  }
}
