package dev.rocmloader.core.internal.disassembly;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.runtime.ChildRuntime;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.core.internal.runtime.WorkerPool;
import dev.rocmloader.core.internal.shim.Library;
import dev.rocmloader.core.internal.shim.ShimApi;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The installation's own disassembler. It can crash on bytes that are no instruction, so it runs in
 * a worker process. That is not one of the compiler's, so that it never waits for a long compile.
 */
public final class WorkerDisassembler {
  /** One instruction and its size in bytes. The text is empty for a word that is none. */
  public record Line(int size, String text) {}

  /** How far to go. The numbers are those of shim.h. */
  public enum Extent {
    /** As far as instructions are sure to follow each other. */
    STRAIGHT_RUN(0),
    EVERYTHING(1),
    ONE_INSTRUCTION(2);

    private final int number;

    Extent(int number) {
      this.number = number;
    }
  }

  private static final Duration LIMIT = Duration.ofMinutes(5);
  private static final int LONGEST_LINE = 512;
  private static final int TEXT_PER_BYTE = 12;

  private final WorkerPool workers = new WorkerPool(1, Duration.ofSeconds(30));

  /**
   * Returns the first lines of the code, at least one unless the extent forbids it; or null if the
   * disassembler crashed.
   *
   * @throws IllegalArgumentException if the installation does not know the processor
   */
  public @Nullable List<Line> lines(
      Installation installation, String processor, byte[] code, Extent extent) {
    try {
      String lines =
          workers.run(
              installation,
              List.of(),
              LIMIT,
              worker -> worker.kept(InWorker.class, InWorker::new).lines(processor, code, extent));
      return lines.lines().map(WorkerDisassembler::parse).toList();
    } catch (UnavailableException e) {
      if (e.getCause() instanceof ChildRuntime.Ended ended
          && ended.getCause() instanceof IOException) {
        return null;
      }
      throw e;
    }
  }

  private static Line parse(String line) {
    int space = line.indexOf(' ');
    return new Line(Integer.parseInt(line, 0, space, 10), line.substring(space + 1));
  }

  /** One worker's functions, and its disassembler for each processor. */
  private static final class InWorker {
    private final NativeRuntime runtime;
    private final ShimApi shim;
    private final long create;
    private final long disassemble;
    private final Map<String, Long> handles = new HashMap<>();

    InWorker(NativeRuntime runtime) {
      this.runtime = runtime;
      shim = runtime.shim().functions();
      Library comgr = runtime.library(Role.COMGR);
      create = comgr.require("amd_comgr_create_disassembly_info");
      disassemble = comgr.require("amd_comgr_disassemble_instruction");
    }

    String lines(String processor, byte[] code, Extent extent) {
      long handle =
          handles.computeIfAbsent(
              processor,
              unused ->
                  shim.rocm_loader_new_disassembler(create, "amdgcn-amd-amdhsa--" + processor));
      if (handle == 0) {
        throw new IllegalArgumentException(
            "The ROCm in %s cannot disassemble %s. It does not know that target; a newer ROCm may."
                .formatted(runtime.loadRecord().folder(), processor));
      }
      // The buffer is kept small, since all of it goes to the worker and back.
      byte[] text = new byte[LONGEST_LINE + TEXT_PER_BYTE * code.length];
      long length =
          shim.rocm_loader_disassemble(
              disassemble, handle, code, code.length, extent.number, text, text.length);
      return new String(text, 0, (int) length, US_ASCII);
    }
  }
}
