package dev.rocmloader.emulator.internal.instructions;

import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.memory.GlobalMemory;
import dev.rocmloader.emulator.internal.memory.Lds;
import dev.rocmloader.emulator.internal.memory.Window;
import dev.rocmloader.emulator.internal.wave.Temporaries;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A wave of 64 with a little LDS, and 256 bytes of memory at 0x1000 that count up from 0. */
final class OneWave {
  private static final int KEEPS_SUBNORMALS = 0xf0;

  final Wave wave;
  private final Generation generation;

  OneWave(Generation generation) {
    this.generation = generation;
    ByteBuffer memory = ByteBuffer.allocateDirect(256);
    for (int i = 0; i < memory.capacity(); i++) {
      memory.put(i, (byte) i);
    }
    Window window = new Window(0x1000, memory, true, false, () -> {});
    wave = new Wave(64, new GlobalMemory(address -> window), new Lds(1024), 256, new Temporaries());
    wave.setMask(Wave.EXEC, -1);
    wave.mode = KEEPS_SUBNORMALS;
  }

  /** Takes such as "v0=1f s2=0 m0=4 mode=f1", in hexadecimal. A vector has it in every lane. */
  OneWave with(String registers) {
    for (String each : registers.split(" +")) {
      String name = each.substring(0, each.indexOf('='));
      int value = Integer.parseUnsignedInt(each.substring(name.length() + 1), 16);
      if (name.equals("mode")) {
        wave.mode = value;
      } else if (name.equals("exec")) {
        wave.setMask(Wave.EXEC, value);
      } else if (name.startsWith("v")) {
        Arrays.fill(wave.vector(number(name)), value);
      } else {
        wave.scalars[number(name)] = value;
      }
    }
    return this;
  }

  /** Instructions end with "|". One may start with its first word, as in "@d2001800". */
  OneWave run(String instructions) {
    for (String line : instructions.split(" \\| ")) {
      boolean encoded = line.startsWith("@");
      int word = encoded ? Integer.parseUnsignedInt(line.substring(1, 9), 16) : 0;
      InstructionSet.translate(line.substring(encoded ? 10 : 0), word, generation).execute(wave);
    }
    return this;
  }

  /** Of a scalar, or of a vector's first lane, or of the one after a dot. */
  String hex(String register) {
    String[] parts = register.split("\\.");
    int lane = parts.length == 1 ? 0 : Integer.parseInt(parts[1]);
    return "%08x"
        .formatted(
            register.startsWith("v")
                ? wave.vector(number(parts[0]))[lane]
                : wave.scalars[number(register)]);
  }

  private static int number(String register) {
    return register.equals("m0") ? Wave.M0 : Integer.parseInt(register.substring(1));
  }
}
