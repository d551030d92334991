package dev.rocmloader.tests.loading;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hsa.Agent;
import dev.rocmloader.hsa.Hsa;
import dev.rocmloader.hsa.HsaBuffer;
import dev.rocmloader.hsa.HsaException;
import dev.rocmloader.hsa.HsaExecutable;
import dev.rocmloader.hsa.HsaGrid;
import dev.rocmloader.hsa.HsaQueue;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** As {@link DamagedLoads}, through HSA. */
public final class DamagedHsaLoads {
  private DamagedHsaLoads() {}

  public static void main(String[] seeds) throws Exception {
    System.out.println(run(Integer.parseInt(seeds[0]), Integer.parseInt(seeds[1]), true));
  }

  /** Counts the seeds by how they ended. */
  static Map<String, Integer> run(int first, int last, boolean print) throws Exception {
    Agent gpu = Hsa.gpus().get(0);
    byte[] sound = Hiprtc.compile(DamagedLoads.source(), gpu.isas().get(0)).bytes();
    Map<String, Integer> endings = new TreeMap<>();
    try (HsaBuffer out = gpu.allocate(64);
        HsaQueue queue = gpu.newQueue()) {
      use(queue, sound, out);
      for (int seed = first; seed <= last; seed++) {
        StringBuilder how = new StringBuilder("seed " + seed + ":");
        byte[] damaged = DamagedLoads.damage(sound, new SplittableRandom(seed), how);
        if (print) {
          System.out.println(how);
        }
        String ending = "used";
        try {
          use(queue, damaged, out);
        } catch (IllegalArgumentException e) {
          ending = "refused";
        } catch (HsaException e) {
          ending = "refused by the runtime";
        }
        endings.merge(ending, 1, Integer::sum);
      }
      use(queue, sound, out);
    }
    return endings;
  }

  private static void use(HsaQueue queue, byte[] code, HsaBuffer out) throws Exception {
    try (HsaExecutable executable = queue.agent().load(code)) {
      executable.kernelNames().forEach(executable::kernel);
      queue.dispatch(executable.kernel("k"), HsaGrid.blocks(1), out);
      queue.dispatch(
          executable.kernel("rich"),
          HsaGrid.blocks(1),
          ByteBuffer.allocate(16).order(LITTLE_ENDIAN),
          0,
          out);
      queue.await(Duration.ofMinutes(1));
      for (String name : List.of("counter", "zeros", "where", "steps")) {
        HsaBuffer variable = executable.global(name);
        variable.download(ByteBuffer.allocate((int) variable.size()).order(LITTLE_ENDIAN));
      }
    }
  }
}
