package dev.rocmloader.simulator.internal;

import dev.rocmloader.simulator.internal.SimulatedGpu.Access;
import dev.rocmloader.simulator.internal.SimulatedGpu.Trait;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses the {@code simulate} setting: {@code gfx942:partitions=8,gfx1100:cus=84:nouuid}. */
public final class MachineSpec {
  /** Render nodes are numbered 128 to 255. */
  static final int MAX_GPUS = 128;

  private static final List<String> NUMBERS =
      List.of("count", "cus", "xccs", "partitions", "memory");
  private static final List<String> FLAGS =
      List.of(
          "nouuid",
          "nopeer",
          "noatomics",
          "smallbar",
          "nocooperative",
          "hmm",
          "integrated",
          "unopenable",
          "unreadable",
          "future");

  private final String spec;
  private final @Nullable List<String> runnable;
  private final List<SimulatedGpu> gpus = new ArrayList<>();
  private int cards;

  private MachineSpec(String spec, @Nullable List<String> runnable) {
    this.spec = spec;
    this.runnable = runnable;
  }

  /** For the setting {@code emulate}: the chip of each GPU, which must be one of these. */
  public static List<String> chips(String spec, List<String> runnable) {
    return parse(spec, runnable).stream().map(gpu -> gpu.board().chip()).toList();
  }

  static List<SimulatedGpu> parse(String spec) {
    return parse(spec, null);
  }

  private static List<SimulatedGpu> parse(String spec, @Nullable List<String> runnable) {
    MachineSpec parser = new MachineSpec(spec, runnable);
    String text = spec.strip().toLowerCase(Locale.ROOT);
    if (!text.equals("none")) {
      for (String entry : text.split(",", -1)) {
        parser.add(entry.split(":", -1));
      }
    }
    return List.copyOf(parser.gpus);
  }

  private void add(String[] entry) {
    if (runnable != null && !runnable.contains(entry[0].strip())) {
      throw wrong(
          "the emulator does not run \"%s\". It runs %s"
              .formatted(entry[0].strip(), String.join(", ", runnable)));
    }
    Map<String, String> options = options(entry);
    Board card = board(entry[0].strip(), options.containsKey("future"));
    int partitions = number(options, "partitions", 1, 8);
    int computeUnits = number(options, "cus", card.computeUnits(), 1024);
    int xccs = number(options, "xccs", Math.min(card.xccs(), dies(computeUnits, card)), 8);
    if (computeUnits % partitions != 0 || computeUnits % xccs != 0) {
      throw wrong(
          "%s CUs do not divide among %s partitions and %s XCCs; change cus=, partitions= or xccs="
              .formatted(computeUnits, partitions, xccs));
    }
    if (card.isRdna() && computeUnits / partitions % 2 != 0) {
      throw wrong(card.chip() + " has its CUs in pairs; give each GPU an even number with cus=");
    }
    int memoryGib = number(options, "memory", card.memoryGib(), 1024);
    boolean integrated = card.integrated() || options.containsKey("integrated");
    Board part =
        new Board(
            card.chip(),
            computeUnits / partitions,
            Math.max(1, xccs / partitions),
            memoryGib,
            integrated);
    Set<Trait> traits = integrated ? EnumSet.of(Trait.NOUUID) : EnumSet.noneOf(Trait.class);
    for (Trait trait : Trait.values()) {
      if (options.containsKey(trait.name().toLowerCase(Locale.ROOT))) {
        traits.add(trait);
      }
    }
    for (int left = number(options, "count", 1, MAX_GPUS); left > 0; left--) {
      for (int i = 0; i < partitions; i++) {
        long memoryMib = memoryGib * 1024L / partitions;
        gpus.add(new SimulatedGpu(part, memoryMib, cards, i, traits, access(options)));
      }
      cards++;
    }
    if (gpus.size() > MAX_GPUS) {
      throw wrong("that is more than " + MAX_GPUS + " GPUs, counting each partition");
    }
  }

  /** The dies of a cut-down card: 228 CUs are six, and 20 or 38 are one. */
  private static int dies(int computeUnits, Board card) {
    int perDie = card.computeUnits() / card.xccs();
    int dies = (computeUnits + perDie - 1) / perDie;
    return computeUnits % dies == 0 && dies <= card.xccs() ? dies : computeUnits % 4 == 0 ? 4 : 1;
  }

  private static Access access(Map<String, String> options) {
    if (options.containsKey("unreadable")) {
      return Access.UNREADABLE;
    }
    return options.containsKey("unopenable") ? Access.UNOPENABLE : Access.OPEN;
  }

  private Map<String, String> options(String[] entry) {
    Map<String, String> options = new HashMap<>();
    for (int i = 1; i < entry.length; i++) {
      int equals = entry[i].indexOf('=');
      String name = (equals < 0 ? entry[i] : entry[i].substring(0, equals)).strip();
      if (!(equals < 0 ? FLAGS : NUMBERS).contains(name)) {
        throw wrong(
            "\"%s\" is not an option. The options are %s=GIB, %s"
                .formatted(entry[i], String.join("=N, ", NUMBERS), String.join(", ", FLAGS)));
      }
      if (options.put(name, entry[i].substring(equals + 1).strip()) != null) {
        throw wrong(name + " is given twice for one GPU");
      }
    }
    return options;
  }

  private Board board(String chip, boolean future) {
    List<String> names = new ArrayList<>();
    for (Board board : Board.KNOWN) {
      if (board.chip().equals(chip)) {
        return board;
      }
      names.add(board.chip());
    }
    if (future && chip.matches("gfx(9|[1-5][0-9])[0-9][0-9a-f]")) {
      return Board.discrete(chip, 64, 16);
    }
    throw wrong(
        ("\"%s\" is not a chip that can be simulated. The chips are %s. Add :future to simulate"
                + " another, as in gfx1300:future; \"none\" is a driver with no GPU")
            .formatted(chip, String.join(", ", names)));
  }

  private int number(Map<String, String> options, String name, int otherwise, int most) {
    String text = options.get(name);
    if (text == null) {
      return otherwise;
    }
    int value = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
    if (value < 1 || value > most) {
      throw wrong(name + " is \"" + text + "\", but must be a whole number from 1 to " + most);
    }
    return value;
  }

  private IllegalArgumentException wrong(String why) {
    String verb = runnable == null ? "simulate" : "emulate";
    return new IllegalArgumentException("Cannot " + verb + " \"" + spec + "\": " + why + ".");
  }
}
