package dev.rocmloader.target.internal.linking;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rocmloader.target.internal.types.KernelTypes;
import dev.rocmloader.target.internal.types.Signature;
import dev.rocmloader.target.internal.types.SourceType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a module of LLVM bitcode says of itself. These records have kept their form since LLVM 5, so
 * they can be read also where the installed LLVM could not read the rest.
 *
 * @param llvm the major version that wrote it, or 0 if it does not say
 * @param codeObjectVersion 0 if it does not say
 * @param processors those that its functions were compiled for
 * @param waveSizes those that its functions were compiled for
 */
public record Bitcode(
    int llvm,
    int codeObjectVersion,
    String triple,
    Set<String> processors,
    Set<Integer> waveSizes,
    List<LinkSymbol> symbols,
    Map<String, Signature> kernels) {
  public static Bitcode read(String name, byte[] bytes) {
    return new Reader(name).read(bytes);
  }

  private static final class Reader implements Bitstream.Visitor {
    private static final long MODULE = 8;
    private static final long IDENTIFICATION = 13;
    private static final long STRINGS = 23;

    private static final long TRIPLE = 2;
    private static final long VARIABLE = 7;
    private static final long FUNCTION = 8;
    private static final long ALIAS = 14;
    private static final long KERNEL_CONVENTION = 91;

    // Linkages. The others are private, or only a copy for inlining.
    private static final Set<Long> STRONG = Set.of(0L, 5L, 6L);
    private static final Set<Long> WEAK = Set.of(1L, 4L, 7L, 8L, 10L, 11L, 16L, 17L, 18L, 19L);
    private static final long AVAILABLE_ELSEWHERE = 12;

    private static final Pattern PRODUCER = Pattern.compile("LLVM(\\d{1,4})\\.");
    private static final Pattern PROCESSOR = Pattern.compile("target-cpu\0(gfx[\\w-]+)\0");
    private static final Pattern WAVE = Pattern.compile("\\+wavefrontsize(32|64)");

    private record Global(long code, List<Long> fields) {}

    private final List<Global> globals = new ArrayList<>();
    private final Set<String> processors = new TreeSet<>();
    private final Set<Integer> waveSizes = new TreeSet<>();
    private final ModuleFlags flags = new ModuleFlags();
    private final IrTypes types = new IrTypes();
    private final Map<String, Signature> kernels = new TreeMap<>();
    private final String name;
    private byte[] strings = {};
    private String triple = "";
    private int llvm;
    private int modules;

    Reader(String name) {
      this.name = name;
    }

    Bitcode read(byte[] bytes) {
      Bitstream stream = new Bitstream(name, bytes);
      stream.read(this);
      if (modules != 1) {
        throw stream.fault("the bitcode has " + modules + " modules in place of one");
      }
      List<LinkSymbol> symbols = new ArrayList<>();
      for (Global global : globals) {
        List<Long> fields = global.fields();
        if (fields.size() < 6
            || Math.min(fields.get(0), fields.get(1)) < 0
            || fields.get(0) > strings.length - fields.get(1)) {
          throw stream.damaged();
        }
        String symbol =
            new String(strings, fields.get(0).intValue(), fields.get(1).intValue(), UTF_8);
        if (!symbol.startsWith("llvm.")) {
          // A first byte of 1 means that the rest is the name exactly.
          add(symbol.startsWith("\1") ? symbol.substring(1) : symbol, global, symbols);
        }
      }
      return new Bitcode(
          llvm, flags.codeObjectVersion(), triple, processors, waveSizes, symbols, kernels);
    }

    private void add(String name, Global global, List<LinkSymbol> symbols) {
      List<Long> fields = global.fields();
      boolean function = global.code() == FUNCTION;
      // A function says whether it is only declared, and a variable which value it starts with.
      boolean defined = global.code() == ALIAS || (fields.get(4) == 0) == function;
      int comdat = function ? 14 : 13;
      boolean grouped = global.code() != ALIAS && fields.size() > comdat && fields.get(comdat) != 0;
      long linkage = fields.get(5);
      long type = fields.get(2);
      List<SourceType> known =
          function
              ? types.function(type)
              : global.code() == ALIAS ? List.of() : List.of(types.variable(type));
      if (function && defined && fields.get(3) == KERNEL_CONVENTION && fields.size() > 6) {
        kernels.put(name, KernelTypes.ofIr(name, types.kernelParameters(type, fields.get(6))));
      }
      if (linkage == AVAILABLE_ELSEWHERE) {
        symbols.add(LinkSymbol.of(name, false, false, function).with(known));
      } else if (STRONG.contains(linkage) || WEAK.contains(linkage)) {
        symbols.add(
            LinkSymbol.of(name, defined, grouped || WEAK.contains(linkage), function).with(known));
      }
    }

    @Override
    public boolean enters(long block) {
      modules += block == MODULE ? 1 : 0;
      return block == MODULE
          || block == IrTypes.TYPES
          || block == IrTypes.ATTRIBUTE_LISTS
          || block == IrTypes.ATTRIBUTE_GROUPS
          || block == IDENTIFICATION
          || block == STRINGS
          || block == ModuleFlags.CONSTANTS
          || block == ModuleFlags.METADATA;
    }

    @Override
    public void record(long block, long code, long[] fields) {
      types.record(block, code, fields);
      if (block == IDENTIFICATION) {
        Matcher producer = PRODUCER.matcher(text(fields));
        llvm = producer.lookingAt() ? Integer.parseInt(producer.group(1)) : llvm;
      } else if (block == IrTypes.ATTRIBUTE_GROUPS) {
        String text = text(fields);
        PROCESSOR.matcher(text).results().forEach(found -> processors.add(found.group(1)));
        WAVE.matcher(text)
            .results()
            .forEach(found -> waveSizes.add(Integer.valueOf(found.group(1))));
      } else if (block == MODULE && code == TRIPLE) {
        triple = text(fields);
      } else if (block == MODULE && (code == VARIABLE || code == FUNCTION || code == ALIAS)) {
        globals.add(new Global(code, Arrays.stream(fields).boxed().toList()));
        flags.countGlobal();
      } else {
        flags.record(name, block, code, fields);
      }
    }

    @Override
    public void blob(long block, byte[] bytes) {
      strings = block == STRINGS ? bytes : strings;
      flags.blob(bytes);
    }

    private static String text(long[] fields) {
      StringBuilder text = new StringBuilder();
      for (long field : fields) {
        text.append((char) field);
      }
      return text.toString();
    }
  }
}
