package dev.rocmloader.tests.devices;

import dev.rocmloader.hsa.GpuNode;
import dev.rocmloader.tests.harness.RealRocm;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Makes up machines and environments, mostly sensible and sometimes not. */
final class RandomMachine {
  private static final List<String> ODD_ENTRIES =
      List.of("-1", "", " 1", "1 ", "01", "010", "0x1", "+1", "1a", "abc", "GPU-XX", "GPU-", "99");

  private final Random random;
  private final RealRocm rocm;

  RandomMachine(long seed, RealRocm rocm) {
    // Random's first numbers are alike for seeds that are close.
    random = new Random(seed * 0x9e37_79b9_7f4a_7c15L);
    this.rocm = rocm;
  }

  String spec() {
    List<String> cards = new ArrayList<>();
    for (int left = 1 + random.nextInt(5); left > 0; left--) {
      String chip =
          chance(8)
              ? any(List.of("gfx942", "gfx1100", "gfx1201", "gfx1036", "gfx950", "gfx1300:future"))
              : any(List.of(rocm.wave64, rocm.wave32, "gfx906", "gfx908", "gfx1035", "gfx1032"));
      boolean divisible = chip.equals("gfx90a") || chip.equals("gfx942");
      cards.add(
          chip
              + (divisible && chance(40) ? any(List.of(":partitions=2", ":partitions=4")) : "")
              + (chance(20) ? ":nouuid" : "")
              + (chance(15) ? any(List.of(":unopenable", ":unreadable")) : ""));
    }
    return String.join(",", cards);
  }

  Map<String, String> environment(List<GpuNode> gpus) {
    Map<String, String> variables = new TreeMap<>();
    if (chance(50)) {
      variables.put("ROCR_VISIBLE_DEVICES", mask(gpus, 25));
    }
    if (chance(35)) {
      variables.put("HIP_VISIBLE_DEVICES", mask(gpus, 8));
    }
    if (chance(30)) {
      variables.put("CUDA_VISIBLE_DEVICES", mask(gpus, 8));
    }
    if (chance(10)) {
      variables.put("GPU_DEVICE_ORDINAL", mask(gpus, 0));
    }
    if (chance(12)) {
      List<String> versions = List.of("10.3.0", "10.3.0", "9.0.6", "9.0.10", "11.0.0", "10.3", "");
      variables.put("HSA_OVERRIDE_GFX_VERSION", any(versions));
    }
    if (chance(6)) {
      variables.put("HSA_OVERRIDE_GFX_VERSION_" + (1 + random.nextInt(3)), "10.3.0");
    }
    return variables;
  }

  private String mask(List<GpuNode> gpus, int uuidPercent) {
    List<String> entries = new ArrayList<>();
    for (int i = 0; i < gpus.size(); i++) {
      entries.add(chance(uuidPercent) ? uuid(gpus.get(i)) : Integer.toString(i));
    }
    Collections.shuffle(entries, random);
    entries =
        new ArrayList<>(
            entries.subList(chance(60) ? 0 : random.nextInt(entries.size() + 1), entries.size()));
    if (chance(15) && !entries.isEmpty()) {
      entries.add(random.nextInt(entries.size() + 1), any(entries));
    }
    if (chance(15)) {
      entries.add(random.nextInt(entries.size() + 1), any(ODD_ENTRIES));
    }
    return String.join(",", entries);
  }

  private String uuid(GpuNode gpu) {
    String whole = gpu.uuid().orElse("GPU-XX");
    String part = chance(30) ? whole.substring(0, 5 + random.nextInt(whole.length() - 4)) : whole;
    return chance(20) ? part.toUpperCase(Locale.ROOT) : part;
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  private String any(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
