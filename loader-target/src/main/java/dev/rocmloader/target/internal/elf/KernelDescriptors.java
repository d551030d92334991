package dev.rocmloader.target.internal.elf;

import dev.rocmloader.target.internal.bytes.ByteRange;
import dev.rocmloader.target.internal.chips.Chip;
import dev.rocmloader.target.internal.chips.Family;
import dev.rocmloader.target.internal.chips.Target;
import dev.rocmloader.target.internal.metadata.KernelNote;
import dev.rocmloader.target.internal.metadata.MetadataNote;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** Describes kernels that no note covers, from the 64 bytes at each symbol {@code NAME.kd}. */
final class KernelDescriptors {
  private static final String SUFFIX = MetadataNote.DESCRIPTOR_SUFFIX;
  private static final int SIZE = 64;
  private static final int HEAP_PER_KERNEL = 320;

  // A descriptor's fields.
  private static final int GROUP_SEGMENT_SIZE = 0;
  private static final int PRIVATE_SEGMENT_SIZE = 4;
  private static final int KERNARG_SIZE = 8;
  private static final int RESOURCES_3 = 44;

  private final Elf elf;
  private final Target target;

  KernelDescriptors(Elf elf, Target target) {
    this.elf = elf;
    this.target = target;
  }

  void addMissing(List<KernelNote> kernels, List<String> describedSymbols) {
    boolean relocatable = elf.get(Elf.Field.TYPE) == Elf.ET_REL;
    Section symbols = elf.find(relocatable ? Section.SHT_SYMTAB : Section.SHT_DYNSYM);
    if (symbols == null) {
      return;
    }
    SymbolTable table = new SymbolTable(elf, symbols);
    List<SymbolTable.Entry> candidates =
        table.entries.stream().filter(KernelDescriptors::mayBeOne).toList();
    if (candidates.size() <= kernels.size()) {
      return; // The usual case, settled without reading a name.
    }
    Set<String> described = new HashSet<>(describedSymbols);
    // Removing the note renumbers the sections but not the dynamic symbols, so go by address.
    NavigableMap<Long, Section> byAddress = new TreeMap<>();
    for (Section section : elf.sections()) {
      if (section.address() != 0 && section.size() != 0 && section.isInFile()) {
        byAddress.put(section.address(), section);
      }
    }
    for (SymbolTable.Entry each : candidates) {
      table.spend(each, HEAP_PER_KERNEL);
      String symbol = table.name(each);
      if (symbol.endsWith(SUFFIX) && described.add(symbol)) {
        Map.Entry<Long, Section> mapped = byAddress.floorEntry(each.value());
        Section section = mapped != null ? mapped.getValue() : elf.section(each.section());
        long offset = each.value() - section.address();
        ByteRange descriptor = elf.contents(section).slice(offset, SIZE, "a kernel descriptor");
        kernels.add(decode(symbol.substring(0, symbol.length() - SUFFIX.length()), descriptor));
      }
    }
  }

  private static boolean mayBeOne(SymbolTable.Entry symbol) {
    return symbol.type() == SymbolTable.STT_OBJECT
        && symbol.size() == SIZE
        && symbol.section() != SymbolTable.SHN_UNDEF
        && symbol.section() < SymbolTable.SHN_LORESERVE;
  }

  private KernelNote decode(String name, ByteRange region) {
    if (!target.namesChip()) {
      throw region.fault(0, "a kernel descriptor cannot be decoded without knowing its chip");
    }
    Family family = Chip.nearest(target.processor).family;
    ByteBuffer descriptor = region.read("a kernel descriptor");
    int resources3 = descriptor.getInt(RESOURCES_3);
    int resources1 = descriptor.getInt(WaveResources.RESOURCES_1);
    int properties = descriptor.getShort(WaveResources.PROPERTIES);

    KernelNote kernel = new KernelNote(target);
    kernel.name = name;
    kernel.lds = descriptor.getInt(GROUP_SEGMENT_SIZE);
    kernel.scratch = descriptor.getInt(PRIVATE_SEGMENT_SIZE);
    kernel.kernargSize = descriptor.getInt(KERNARG_SIZE);
    if (kernel.lds < 0 || kernel.scratch < 0 || kernel.kernargSize < 0) {
      throw region.fault(0, "a kernel descriptor has a segment of over 2 GiB");
    }
    kernel.usesDynamicStack = (properties & (1 << 11)) != 0;
    WaveResources wave = WaveResources.of(descriptor, family);
    kernel.waveSize = wave.waveSize();
    kernel.vgprs = wave.vgprs();
    if (family.sharesVgprsWithAgprs()) {
      int firstAgpr = ((resources3 & 0x3f) + 1) * 4;
      kernel.agprs = Math.max(0, kernel.vgprs - firstAgpr);
    }
    if (family.isGfx10OrLater()) {
      // The SGPR field is reserved here. Some compilers fill it in and some write 0.
      kernel.computeUnitMode = wave.computeUnitMode();
    } else {
      kernel.sgprs = (((resources1 >> 6) & 0xf) + 1) * 8;
    }
    return kernel;
  }
}
