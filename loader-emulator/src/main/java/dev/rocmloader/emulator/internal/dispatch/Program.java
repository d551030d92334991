package dev.rocmloader.emulator.internal.dispatch;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.dispatch.Decoder.Decoded;
import dev.rocmloader.emulator.internal.inspection.Inspector;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import dev.rocmloader.emulator.internal.wave.Wave.State;
import org.jspecify.annotations.Nullable;

/** The code as one dispatch sees it, and the loop over its instructions. */
final class Program {
  private static final int RECENT = 256;

  private final Decoder decoder;

  /** Pages that were compared with memory during this dispatch. Threads may race to set them. */
  private final @Nullable CodePage[] recent = new CodePage[RECENT];

  Program(Decoder decoder) {
    this.decoder = decoder;
  }

  /**
   * Runs a wave until it stops or its turn is over. A fault leaves it at the instruction.
   *
   * @param pace once less than this is left of its turn, it also stops before it touches memory
   */
  void run(Wave wave, @Nullable Inspector inspector, int pace) {
    CodePage page = pageOf(wave);
    boolean joins = inspector == null || !inspector.isObserved();
    while (true) {
      long address = wave.pc;
      Stretch stretch = joins ? page.stretchAt(address, pace == 0) : Stretch.NONE;
      boolean fits = wave.turn > stretch.length;
      if (fits && (inspector == null || inspector.admits(stretch.joint))) {
        stretch.run(wave, inspector);
      } else {
        if (fits) {
          page.refuse(stretch, address, pace == 0);
        }
        Decoded next = page.instructions[page.slotOf(address)];
        if (next == null) {
          next = decoder.decode(page, page.slotOf(address));
        }
        if (wave.turn < pace && next.touchesMemory()) {
          return;
        }
        step(wave, inspector, next);
        wave.turn--;
      }
      if (wave.state != State.RUNNING || wave.turn <= 0) {
        return;
      } else if (!page.has(wave.pc)) {
        page = pageOf(wave);
      }
    }
  }

  private static void step(Wave wave, @Nullable Inspector inspector, Decoded next) {
    long address = wave.pc;
    if (inspector != null) {
      inspector.before(wave, next.effects());
    }
    wave.pc = address + next.size();
    if (next.instruction() != Instruction.NOTHING) {
      try {
        next.instruction().execute(wave);
      } catch (RuntimeException e) {
        wave.pc = address;
        throw e;
      }
    }
    if (inspector != null) {
      inspector.after(wave, next.effects(), address);
    }
  }

  /** The instruction that a wave is at. */
  Decoded next(Wave wave) {
    CodePage page = pageOf(wave);
    Decoded known = page.instructions[page.slotOf(wave.pc)];
    return known != null ? known : decoder.decode(page, page.slotOf(wave.pc));
  }

  /** The text of the instruction at an address, if one was decoded there. */
  @Nullable String textAt(long address) {
    CodePage page = decoder.knownPage(address);
    Decoded decoded =
        page != null && page.has(address) ? page.instructions[page.slotOf(address)] : null;
    return decoded == null ? null : decoded.text();
  }

  private CodePage pageOf(Wave wave) {
    CodePage page = recent[placeOf(wave.pc)];
    return page != null && page.has(wave.pc) ? page : fetch(wave);
  }

  private CodePage fetch(Wave wave) {
    if (wave.pc % Integer.BYTES != 0) {
      throw new KernelFault(
          "jumped to 0x" + Long.toHexString(wave.pc) + ", where no instruction can start");
    }
    CodePage page = decoder.page(wave.global, wave.pc);
    recent[placeOf(wave.pc)] = page;
    return page;
  }

  private static int placeOf(long address) {
    return (int) (address / CodePage.SIZE) & (RECENT - 1);
  }
}
