package dev.rocmloader.emulator.internal.driver;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** A request for the counts of launches, which lasts until it is closed. */
public final class Counting implements AutoCloseable {
  /** Stands for every device. */
  public static final long ANYWHERE = -1;

  private static final List<Counting> OPEN = new CopyOnWriteArrayList<>();
  private static volatile boolean possible;

  private final long location;
  private final long owner;
  private final Consumer<LaunchCounts> receiver;

  private Counting(long location, long owner, Consumer<LaunchCounts> receiver) {
    this.location = location;
    this.owner = owner;
    this.receiver = receiver;
  }

  /** Takes the driver's number for a device, and the test whose launches count or 0. */
  public static Counting start(long location, long owner, Consumer<LaunchCounts> receiver) {
    Counting counting = new Counting(location, owner, receiver);
    OPEN.add(counting);
    return counting;
  }

  /** Says that this copy of the classes runs the kernels. */
  static void allow() {
    possible = true;
  }

  public static boolean isPossible() {
    return possible;
  }

  static List<Counting> of(long location, long owner) {
    if (OPEN.isEmpty()) {
      return List.of();
    }
    return OPEN.stream()
        .filter(each -> each.location == ANYWHERE || each.location == location)
        .filter(each -> each.owner == 0 || owner == 0 || each.owner == owner)
        .toList();
  }

  void add(LaunchCounts launch) {
    receiver.accept(launch);
  }

  @Override
  public void close() {
    OPEN.remove(this);
  }
}
