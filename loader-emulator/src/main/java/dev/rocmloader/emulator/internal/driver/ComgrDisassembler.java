package dev.rocmloader.emulator.internal.driver;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.disassembly.WorkerDisassembler;
import dev.rocmloader.core.internal.disassembly.WorkerDisassembler.Extent;
import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.chips.EmulatedChip;
import dev.rocmloader.emulator.internal.decode.Disassembler;
import dev.rocmloader.hip.internal.compile.CachedListing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The installation's own disassembler, in a worker process. */
final class ComgrDisassembler implements Disassembler {
  /** No instruction is longer. */
  private static final int LONGEST = 16;

  /** A short test's code comes from the cache, so that it need not start the worker at all. */
  private static final int MOST_CACHED = 64;

  private final WorkerDisassembler worker = new WorkerDisassembler();

  private final AtomicLong requests = new AtomicLong();
  private volatile @Nullable Installation installation;

  @Override
  public List<Line> disassemble(EmulatedChip chip, byte[] code) {
    if (requests.incrementAndGet() > MOST_CACHED) {
      return ask(chip, code);
    }
    CachedListing cached = new CachedListing(installation(), chip.name(), code);
    String listing = cached.get();
    if (listing != null) {
      List<Line> lines = new ArrayList<>();
      for (String line : listing.split("\n", -1)) {
        int space = line.indexOf(' ');
        lines.add(new Line(Integer.parseInt(line, 0, space, 10), line.substring(space + 1)));
      }
      return lines;
    }
    List<Line> lines = ask(chip, code);
    if (!lines.isEmpty()) {
      StringJoiner text = new StringJoiner("\n");
      lines.forEach(line -> text.add(line.size() + " " + line.text()));
      cached.put(text.toString());
    }
    return lines;
  }

  /** Under the command run, each call would search for it anew. */
  private Installation installation() {
    if (installation == null) {
      installation = NativeRuntime.installation();
    }
    return installation;
  }

  private List<Line> ask(EmulatedChip chip, byte[] code) {
    // After a crash, the bad bytes may be behind good ones that do not lead there.
    for (int size = code.length; size > LONGEST; size = size / 2 & -Integer.BYTES) {
      List<Line> lines = lines(chip, Arrays.copyOf(code, size), Extent.STRAIGHT_RUN);
      if (lines != null) {
        return lines;
      }
    }
    return Objects.requireNonNullElse(lines(chip, code, Extent.ONE_INSTRUCTION), List.of());
  }

  /** The lines that lie wholly in the code, or null after a crash. */
  private @Nullable List<Line> lines(EmulatedChip chip, byte[] code, Extent extent) {
    // It also crashes on an instruction whose constant is cut off.
    byte[] padded = Arrays.copyOf(code, code.length + LONGEST);
    try {
      var found = worker.lines(installation(), chip.name(), padded, extent);
      if (found == null) {
        return null;
      }
      List<Line> whole = new ArrayList<>();
      int end = 0;
      for (var line : found) {
        end += line.size();
        if (end <= code.length && !line.text().isEmpty()) {
          whole.add(new Line(line.size(), line.text()));
        }
      }
      return whole;
    } catch (UnavailableException | IllegalArgumentException e) {
      throw new KernelFault("could not be disassembled (" + e.getMessage() + ")");
    }
  }
}
