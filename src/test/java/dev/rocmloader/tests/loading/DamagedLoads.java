package dev.rocmloader.tests.loading;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rocmloader.core.RocmException;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.Kernel;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * Loads seeded, damaged code objects on a simulated GPU, and uses whatever loads. Arguments: the
 * first seed and the last. It prints each seed first, so that a crash names its cause.
 */
public final class DamagedLoads {
  private static final long[] EXTREMES = {0, 1, -1, 0x7fff_ffff, 0x8000_0000L, 0xfff1, 1L << 33};

  private DamagedLoads() {}

  public static void main(String[] seeds) throws IOException {
    System.out.println(run(Integer.parseInt(seeds[0]), Integer.parseInt(seeds[1]), true));
  }

  static String source() throws IOException {
    try (InputStream in = DamagedLoads.class.getResourceAsStream("/loading/varied.hip")) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  /** Counts the seeds by how they ended. */
  static Map<String, Integer> run(int first, int last, boolean print) throws IOException {
    Device gpu = Hip.device(0);
    byte[] sound = Hiprtc.compile(source(), gpu.target()).bytes();
    Map<String, Integer> endings = new TreeMap<>();
    try (DeviceBuffer out = gpu.allocate(64)) {
      use(gpu, sound, out);
      for (int seed = first; seed <= last; seed++) {
        StringBuilder how = new StringBuilder("seed " + seed + ":");
        byte[] damaged = damage(sound, new SplittableRandom(seed), how);
        if (print) {
          System.out.println(how);
        }
        String ending = "used";
        try {
          use(gpu, damaged, out);
        } catch (IllegalArgumentException e) {
          ending = "refused";
        } catch (RocmException e) {
          ending = "refused by the runtime";
        }
        endings.merge(ending, 1, Integer::sum);
      }
      use(gpu, sound, out);
    }
    return endings;
  }

  private static void use(Device gpu, byte[] code, DeviceBuffer out) {
    try (GpuModule module = gpu.load(code)) {
      for (String name : module.kernelNames()) {
        module.kernel(name).suggestedBlockSize(0);
      }
      module.kernel("k").launch(Grid.blocks(1), out);
      Kernel rich = module.kernel("rich");
      rich.launch(
          Grid.blocks(1).withBlock(1), ByteBuffer.allocate(16).order(LITTLE_ENDIAN), 0, out);
      for (String name : List.of("counter", "zeros", "where", "steps")) {
        DeviceBuffer variable = module.global(name);
        variable.download(new byte[(int) variable.size()]);
      }
    }
  }

  static byte[] damage(byte[] sound, SplittableRandom random, StringBuilder how) {
    byte[] bytes = sound.clone();
    ByteBuffer words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    int kind = random.nextInt(20);
    for (int left = kind == 0 ? 4 : 1; left > 0; left--) {
      int at = random.nextInt(bytes.length - 8);
      how.append(" at ").append(at);
      if (kind < 12) {
        bytes[at] ^= (byte) (1 << random.nextInt(8));
      } else if (kind < 15) {
        bytes[at] = (byte) random.nextInt(256);
      } else if (kind < 17) {
        words.putInt(at & -4, (int) EXTREMES[random.nextInt(EXTREMES.length)]);
      } else if (kind < 18) {
        words.putLong(at & -8, EXTREMES[random.nextInt(EXTREMES.length)]);
      } else if (kind < 19) {
        Arrays.fill(bytes, at, Math.min(bytes.length, at + random.nextInt(512)), (byte) 0);
      } else {
        int length = Math.min(64, bytes.length - at);
        System.arraycopy(sound, random.nextInt(bytes.length - length), bytes, at, length);
      }
    }
    how.append(", kind ").append(kind);
    return bytes;
  }
}
