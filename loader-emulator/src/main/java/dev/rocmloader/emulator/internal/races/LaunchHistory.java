package dev.rocmloader.emulator.internal.races;

import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;

/** The histories of the memory that one launch has touched. Its threads share it. */
public final class LaunchHistory {

  private static final int MOST_SUSPECTS = 4096;

  private record Reader(long block, int wave, long line) {}

  private final Map<Long, LineRegion> regions = new ConcurrentHashMap<>();

  /**
   * Plain reads that may yet turn out to be the guess of a compare-and-swap, or a look at a flag.
   */
  private final Map<Reader, Race> suspects = new ConcurrentHashMap<>();

  /** The plain loads that have turned out to wait for a flag, with a fence in their loop. */
  private final Set<Long> flagLoads = new CopyOnWriteArraySet<>();

  private volatile boolean hasFlagLoads;

  void addFlagLoad(long site) {
    flagLoads.add(site);
    hasFlagLoads = true;
  }

  boolean hasFlagLoads() {
    return hasFlagLoads;
  }

  boolean isFlagLoad(long site) {
    return hasFlagLoads && flagLoads.contains(site);
  }

  LineRegion region(long number) {
    // Threads reach a region at about the same time, and computeIfAbsent would make one wait.
    LineRegion known = regions.get(number);
    if (known != null) {
      return known;
    }
    LineRegion made = new LineRegion(number);
    return Objects.requireNonNullElse(regions.putIfAbsent(number, made), made);
  }

  void suspect(Moment reader, long line, Race race) {
    if (suspects.size() < MOST_SUSPECTS) {
      suspects.putIfAbsent(new Reader(reader.block(), reader.wave(), line), race);
    }
  }

  void excuse(Moment reader, long line) {
    if (!suspects.isEmpty()) {
      suspects.remove(new Reader(reader.block(), reader.wave(), line));
    }
  }

  /** Once the launch has ended. */
  public @Nullable Race unexcused() {
    return suspects.values().stream()
        .filter(race -> !flagLoads.contains(race.first.site))
        .min(Comparator.comparingLong(race -> race.second.moment.block()))
        .orElse(null);
  }
}
