package dev.rocmloader.hip.internal.nvidia;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.ffi.CStrings;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.core.internal.shim.LibcApi;
import dev.rocmloader.hip.Intermediate.Form;
import dev.rocmloader.hip.internal.link.LinkUnit;
import dev.rocmloader.hip.internal.link.Piece;
import dev.rocmloader.hip.internal.link.Piece.Kind;
import dev.rocmloader.hip.internal.link.Resolution;
import dev.rocmloader.hip.internal.toolchain.CompileOutput;
import dev.rocmloader.hip.internal.toolchain.Linker;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.target.internal.linking.LinkSymbol;
import dev.rocmloader.target.internal.linking.ObjectFile;
import dev.rocmloader.target.internal.types.KernelTypes;
import dev.rocmloader.target.internal.types.PtxTypes;
import dev.rocmloader.target.internal.types.Signature;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Links PTX and relocatable cubins in NVIDIA's driver, which needs a GPU for that, of any kind. */
final class CudaLinker implements Linker.Loaded {
  static final Linker LINKER =
      new Linker(
          Kind.PTX,
          Set.of(Kind.PTX, Kind.CUBIN),
          Set.of(Form.PTX),
          Pattern.compile("-G|--?(lineinfo|maxrregcount=\\d+)"),
          CudaLinker::new);

  private static final int LOG_BYTES = 1 << 16;

  /** What the driver may define itself. If it does not, it says so. */
  private static final Pattern BUILT_IN = Pattern.compile("vprintf|malloc|free|(__|cuda).*");

  private static final Pattern NUMBERED = Pattern.compile("(-O|--?maxrregcount=)(\\d{1,3})");

  private final NativeRuntime runtime;

  CudaLinker(NativeRuntime runtime) {
    this.runtime = runtime;
  }

  @Override
  public CompileOutput link(LinkUnit unit) {
    Map<Integer, Long> options = options(unit);
    Resolution resolution = new Resolution(unit, unit.pieces(), CudaLinker::symbols);
    // A cubin refers to dynamic shared memory as to any variable, so only the driver can judge it.
    if (resolution.chosen().stream().allMatch(piece -> piece.kind() == Kind.PTX)) {
      resolution.failAsUndefined(
          resolution.undefined().stream().filter(BUILT_IN.asMatchPredicate().negate()).toList());
    }

    Map<String, Signature> kernels = new TreeMap<>();
    resolution.chosen().stream()
        .filter(piece -> piece.kind() == Kind.PTX)
        .forEach(piece -> kernels.putAll(PtxTypes.kernels(piece.bytes())));

    CudaLibrary library = driver(unit);
    CudaApi cuda = library.cuda;
    int device = cuda.cuDeviceGet(0);
    long before = cuda.cuCtxGetCurrent();
    long context = cuda.cuDevicePrimaryCtxRetain(device);
    try {
      cuda.cuCtxSetCurrent(context);
      return new CompileOutput(
          KernelTypes.save(link(library, unit, resolution.chosen(), options), kernels),
          "",
          Map.of());
    } finally {
      cuda.cuCtxSetCurrent(before);
      // An idle worker would hold hundreds of megabytes of the GPU's memory.
      cuda.cuDevicePrimaryCtxRelease_v2(device);
    }
  }

  private CudaLibrary driver(LinkUnit unit) {
    String lack = "it is not installed";
    if (runtime.loadRecord().installation().libraries().containsKey(Role.RUNTIME)) {
      CudaLibrary library = new CudaLibrary(runtime);
      int status = library.cuda.cuInit(0);
      if (status == 0) {
        return library;
      }
      lack = library.failure("cuInit", status).getMessage();
    }
    throw new UnavailableException(
        "%s: linking needs NVIDIA's driver and a GPU, but %s. One source compiles without them."
            .formatted(unit.cannotLink(), lack));
  }

  /** The driver keeps the addresses of the options and the log, so those are in C's memory. */
  private byte[] link(
      CudaLibrary library, LinkUnit unit, List<Piece> pieces, Map<Integer, Long> options) {
    CudaApi cuda = library.cuda;
    LibcApi libc = LibcApi.BINDER.bind(runtime.process()).functions();
    int count = options.size() + 2;
    int keys = count * Long.BYTES;
    int log = keys + count * Integer.BYTES;
    ByteBuffer block = ByteBuffer.allocate(log + LOG_BYTES).order(ByteOrder.nativeOrder());
    long memory = libc.malloc(block.capacity());
    if (memory == 0) {
      throw new OutOfMemoryError("No native memory is left for the linker's log.");
    }
    options.put(CudaApi.CU_JIT_ERROR_LOG_BUFFER, memory + log);
    options.put(CudaApi.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, LOG_BYTES - 1L);
    options.values().forEach(block::putLong);
    options.keySet().forEach(block::putInt);
    long[] state = new long[1];
    try {
      libc.memcpy(memory, block.array(), block.capacity());
      int status = cuda.cuLinkCreate_v2(count, memory + keys, memory, state);
      for (int i = 0; status == 0 && i < pieces.size(); i++) {
        status = add(cuda, state[0], pieces.get(i));
      }
      long[] cubin = new long[1];
      long[] size = new long[1];
      status = status != 0 ? status : cuda.cuLinkComplete(state[0], cubin, size);
      if (status != 0) {
        byte[] text = new byte[LOG_BYTES];
        libc.memcpy(text, memory + log, LOG_BYTES);
        String failure = library.failure("The driver's linker", status).getMessage();
        throw unit.failure((CStrings.text(text).strip() + '\n' + failure).strip());
      }
      byte[] code = new byte[Math.toIntExact(size[0])];
      libc.memcpy(code, cubin[0], code.length);
      return code;
    } finally {
      if (state[0] != 0) {
        cuda.cuLinkDestroy(state[0]);
      }
      libc.free(memory);
    }
  }

  private static int add(CudaApi cuda, long state, Piece piece) {
    boolean ptx = piece.kind() == Kind.PTX;
    byte[] data = Arrays.copyOf(piece.bytes(), piece.bytes().length + (ptx ? 1 : 0));
    int type = ptx ? CudaApi.CU_JIT_INPUT_PTX : CudaApi.CU_JIT_INPUT_CUBIN;
    return cuda.cuLinkAddData_v2(state, type, data, data.length, piece.name(), 0, 0, 0);
  }

  private static Map<Integer, Long> options(LinkUnit unit) {
    Map<Integer, Long> options = new LinkedHashMap<>();
    options.put(CudaApi.CU_JIT_TARGET, number(unit.target()));
    for (String word : unit.options()) {
      Matcher numbered = NUMBERED.matcher(word);
      if (numbered.matches()) {
        options.put(
            numbered.group(1).equals("-O")
                ? CudaApi.CU_JIT_OPTIMIZATION_LEVEL
                : CudaApi.CU_JIT_MAX_REGISTERS,
            Long.valueOf(numbered.group(2)));
      } else if (word.equals("-G")) {
        options.put(CudaApi.CU_JIT_GENERATE_DEBUG_INFO, 1L);
      } else if (word.matches("--?lineinfo")) {
        options.put(CudaApi.CU_JIT_GENERATE_LINE_INFO, 1L);
      } else {
        throw unit.refusal(
            "NVIDIA's linker has no option "
                + word
                + ". It takes -O0 to -O4, -G, -lineinfo and -maxrregcount=N.");
      }
    }
    return options;
  }

  private static long number(TargetId target) {
    String name = target.processor();
    long capability = Long.parseLong(name.replaceAll("\\D", ""));
    return name.endsWith("a")
        ? capability + CudaApi.CU_COMPUTE_ACCELERATED_TARGET_BASE
        : capability + (name.endsWith("f") ? CudaApi.CU_COMPUTE_FAMILY_TARGET_BASE : 0);
  }

  private static List<LinkSymbol> symbols(Piece piece) {
    return piece.kind() == Kind.PTX
        ? PtxSymbols.read(piece.bytes())
        : ObjectFile.read(piece.name(), piece.bytes()).symbols();
  }
}
