package dev.rocmloader.target.internal.elf;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rocmloader.target.internal.bytes.Limits;
import dev.rocmloader.target.internal.bytes.Region;
import dev.rocmloader.target.internal.chips.Chip;
import dev.rocmloader.target.internal.chips.Family;
import dev.rocmloader.target.internal.chips.Target;
import dev.rocmloader.target.internal.metadata.KernelFacts;
import dev.rocmloader.target.internal.metadata.MetadataNote;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Describes kernels that no note covers, from the 64 bytes at each symbol {@code NAME.kd}. */
final class KernelDescriptors {
  private static final String SUFFIX = MetadataNote.DESCRIPTOR_SUFFIX;
  private static final int SIZE = 64;
  private static final int SYMBOL_SIZE = 24;
  private static final int HEAP_PER_KERNEL = 320;
  private static final int SYMBOL_OBJECT = 1;
  private static final int FIRST_RESERVED_SECTION = 0xff00;

  private final Elf elf;
  private final List<Elf.Section> sections;
  private final Target target;

  KernelDescriptors(Elf elf, List<Elf.Section> sections, Target target) {
    this.elf = elf;
    this.sections = sections;
    this.target = target;
  }

  void addMissing(List<KernelFacts> kernels, List<String> describedSymbols) {
    Elf.Section table = symbolTable();
    if (table == null) {
      return;
    }
    ByteBuffer symbols = elf.contents(table).read("the symbol table");
    int[] candidates = candidates(symbols);
    if (candidates.length <= kernels.size()) {
      return; // The usual case, settled without reading a name.
    }
    Region strings = elf.contents(elf.section(sections, table.link()));
    byte[] names = strings.read("the symbol names").array();
    Set<String> described = new HashSet<>(describedSymbols);
    NavigableMap<Long, Elf.Section> byAddress = mappedSections();
    long budget = Math.min(Limits.tableBytes(), Limits.OVERLAP * elf.file.size());
    for (int at : candidates) {
      int start = symbols.getInt(at);
      if (start < 0 || start >= names.length) {
        throw elf.contents(table).fault(at, "a symbol's name is outside the string table");
      }
      int end = start;
      while (end < names.length && names[end] != 0) {
        end++;
      }
      budget -= end - start + HEAP_PER_KERNEL;
      if (budget < 0) {
        throw strings.fault(
            start, "the kernel symbols overlap, or need over an eighth of the heap");
      }
      String symbol = new String(names, start, end - start, UTF_8);
      if (symbol.endsWith(SUFFIX) && described.add(symbol)) {
        long value = symbols.getLong(at + 8);
        // Removing the note renumbers the sections but not the dynamic symbols, so go by address.
        Map.Entry<Long, Elf.Section> mapped = byAddress.floorEntry(value);
        Elf.Section section =
            mapped != null
                ? mapped.getValue()
                : elf.section(sections, symbols.getShort(at + 6) & 0xffff);
        long offset = value - section.address();
        Region descriptor = elf.contents(section).slice(offset, SIZE, "a kernel descriptor");
        kernels.add(decode(symbol.substring(0, symbol.length() - SUFFIX.length()), descriptor));
      }
    }
  }

  /** None in a relocatable object, whose sections have no addresses yet. */
  private NavigableMap<Long, Elf.Section> mappedSections() {
    NavigableMap<Long, Elf.Section> byAddress = new TreeMap<>();
    for (Elf.Section section : sections) {
      if (section.address() != 0 && section.size() != 0 && section.isInFile()) {
        byAddress.put(section.address(), section);
      }
    }
    return byAddress;
  }

  private Elf.@Nullable Section symbolTable() {
    int type = elf.isRelocatable() ? Elf.SECTION_SYMBOLS : Elf.SECTION_DYNAMIC_SYMBOLS;
    for (Elf.Section section : sections) {
      if (section.type() == type) {
        return section;
      }
    }
    return null;
  }

  /** The offsets of the symbols that are defined objects of a descriptor's size. */
  private static int[] candidates(ByteBuffer symbols) {
    int[] offsets = new int[symbols.limit() / SYMBOL_SIZE];
    int count = 0;
    for (int at = 0; at + SYMBOL_SIZE <= symbols.limit(); at += SYMBOL_SIZE) {
      if ((symbols.get(at + 4) & 0xf) == SYMBOL_OBJECT && symbols.getLong(at + 16) == SIZE) {
        int section = symbols.getShort(at + 6) & 0xffff;
        if (section != 0 && section < FIRST_RESERVED_SECTION) {
          offsets[count++] = at;
        }
      }
    }
    return Arrays.copyOf(offsets, count);
  }

  private KernelFacts decode(String name, Region region) {
    if (!target.namesChip()) {
      throw region.fault(0, "a kernel descriptor cannot be decoded without knowing its chip");
    }
    Family family = Chip.nearest(target.processor).family;
    ByteBuffer descriptor = region.read("a kernel descriptor");
    int resources3 = descriptor.getInt(44);
    int resources1 = descriptor.getInt(WaveResources.RESOURCES_1);
    int properties = descriptor.getShort(WaveResources.PROPERTIES);

    KernelFacts kernel = new KernelFacts(target);
    kernel.name = name;
    kernel.lds = descriptor.getInt(0);
    kernel.scratch = descriptor.getInt(4);
    kernel.kernargSize = descriptor.getInt(8);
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
