package dev.rocmloader.emulator.internal.instructions;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.forms.Table;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.LastWords;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Gives a trap the text of the assert that caused it. The kernel sends that to HIP in packets, each
 * of which it puts on a stack with a compare-and-swap. They are read just before, as HIP's answer
 * overwrites them.
 */
final class Assertions {
  // The fields of HIP's buffer for host calls, which starts on a page.
  private static final int HEADERS = 0;
  private static final int PAYLOADS = 8;
  private static final int READY_STACK = 32;
  private static final int INDEX_MASK = 40;
  private static final int PAGE = 4096;

  // Those of a packet's header.
  private static final int ACTIVE_LANES = 8;
  private static final int SERVICE = 16;
  private static final int HEADER_SIZE = 24;
  private static final int PRINTING = 2;

  /** Each lane has a descriptor and seven words in a payload. */
  private static final int SLOT_SIZE = 64;

  private static final List<String> SWAPS = Table.expand("global_atomic_cmpswap_{x2,b64}");
  private static final int LONGEST = 4096;
  private static final Pattern CONVERSION = Pattern.compile("%[sdu]");

  private Assertions() {}

  /** Takes an instruction that may be a compare-and-swap, and gives one that listens too. */
  static Instruction listeningTo(Instruction instruction, Syntax syntax) {
    if (!SWAPS.contains(syntax.name()) || syntax.operandCount() != 4) {
      return instruction;
    }
    Addressing addressing = Addressing.take(syntax.untaken(), 1, 3);
    int data = syntax.vector(2);
    return wave -> {
      if (Long.bitCount(wave.exec()) == 1) {
        int lane = Long.numberOfTrailingZeros(wave.exec());
        long buffer = addressing.compute(wave)[lane] - READY_STACK;
        if (buffer % PAGE == 0) {
          try {
            listen(wave, buffer, wave.vector(data)[lane]);
          } catch (KernelFault notHipsBuffer) {
            // It only looked like one.
          }
        }
      }
      instruction.execute(wave);
    };
  }

  private static void listen(Wave wave, long buffer, int packet) {
    long headers = read(wave, buffer + HEADERS);
    if (headers <= buffer || headers >= buffer + PAGE) {
      return;
    }
    long index = packet & read(wave, buffer + INDEX_MASK);
    long header = headers + index * HEADER_SIZE;
    if (wave.global.readInt(header + SERVICE) != PRINTING) {
      return;
    }
    long lanes = read(wave, header + ACTIVE_LANES);
    long payload = read(wave, buffer + PAYLOADS) + index * SLOT_SIZE * Wave.MOST_LANES;
    int first = Long.numberOfTrailingZeros(lanes);
    long slot = payload + (long) SLOT_SIZE * first;
    LastWords before = wave.lastWords;
    if ((read(wave, slot) & 1) != 0) {
      // It begins a message, whose first word says whether it is for standard error.
      wave.lastWords = (read(wave, slot + 8) & 1) == 0 ? null : new LastWords(first, "");
    } else if (before != null && Wave.has(lanes, before.lane())) {
      slot = payload + (long) SLOT_SIZE * before.lane();
      ByteBuffer part = littleEndian(new byte[8 * (int) (read(wave, slot) >> 5 & 7)]);
      while (part.hasRemaining()) {
        part.putLong(read(wave, slot + 8 + part.position()));
      }
      if (before.bytes().length() < LONGEST) {
        wave.lastWords =
            new LastWords(before.lane(), before.bytes() + ISO_8859_1.decode(part.flip()));
      }
    }
  }

  private static long read(Wave wave, long address) {
    return Integer.toUnsignedLong(wave.global.readInt(address))
        | (long) wave.global.readInt(address + 4) << 32;
  }

  /** What ends a wave that traps. */
  static KernelFault trapOf(Wave wave) {
    LastWords words = wave.lastWords;
    if (words == null) {
      return new KernelFault(
          wave.causeOfTrap != null
              ? wave.causeOfTrap.get()
              : "trapped, as after abort() or __builtin_trap()");
    }
    ByteBuffer bytes = littleEndian(words.bytes().getBytes(ISO_8859_1));
    String text =
        CONVERSION
            .matcher(string(bytes))
            .replaceAll(match -> Matcher.quoteReplacement(argument(match.group(), bytes)));
    return new KernelFault("trapped with the message \"" + text.strip() + '"', words.lane());
  }

  private static String argument(String conversion, ByteBuffer bytes) {
    if (!bytes.hasRemaining()) {
      return "...";
    }
    return switch (conversion) {
      case "%s" -> string(bytes);
      case "%u" -> Integer.toUnsignedString((int) bytes.getLong());
      default -> Integer.toString((int) bytes.getLong());
    };
  }

  /** It is padded to whole words. */
  private static String string(ByteBuffer bytes) {
    int start = bytes.position();
    int end = start;
    while (end < bytes.limit() && bytes.get(end) != 0) {
      end++;
    }
    bytes.position(Math.min((end + 8) & -8, bytes.limit()));
    return UTF_8.decode(bytes.slice(start, end - start)).toString();
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
