package dev.rocmloader.hip.internal.graph;

import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.memory.AccessLog;
import dev.rocmloader.hip.internal.memory.BufferUse;
import dev.rocmloader.hip.internal.memory.WorkRecorder;
import dev.rocmloader.hip.internal.stream.Capture;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hip.internal.stream.Lifetime;
import dev.rocmloader.hip.internal.threads.Carriers;
import dev.rocmloader.hip.internal.timeline.Lane;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Work recorded for a graph. Ours is recorded in Java, so the runtime never follows the user's
 * waits, and one that cannot capture launches can still replay it. A {@link NativeCapture} catches
 * the rest.
 */
final class Recording implements WorkRecorder {
  /** A stream that has joined. Its positions are the numbers of marks. */
  private final class Branch implements Lane<Branch> {
    final int lane = branches.size();
    final Map<Branch, Long> awaited = new HashMap<>();
    @Nullable NativeCapture others;

    @Override
    public long position() {
      return marks + 1L;
    }

    @Override
    public boolean follows(Branch other, long position) {
      if (awaited.getOrDefault(other, 0L) < position) {
        awaited.put(other, position);
        steps.add(new Step.Wait(lane, (int) position));
      }
      return true;
    }

    @Override
    public boolean isOver(long position) {
      return false;
    }
  }

  /** In the order of recording, which satisfies every wait. */
  final List<Step> steps = new ArrayList<>();

  /** Each buffer's use once, by its key. */
  final Map<Object, BufferUse> uses = new LinkedHashMap<>();

  final Set<Lifetime> modules = new LinkedHashSet<>();

  private final DeviceStream origin;
  private final Driver driver;
  private final Map<DeviceStream, Branch> branches = new LinkedHashMap<>();
  private final Map<Object, AccessLog<Branch>> logs = new HashMap<>();
  private final List<Long> foreignGraphs = new ArrayList<>();
  private volatile @Nullable Thread owner = Carriers.caller();
  private int marks;

  Recording(DeviceStream origin) {
    this.origin = origin;
    driver = origin.device.driver;
  }

  /** Records what an action enqueues on the stream, and on those that join it. */
  void run(Runnable action) {
    Driver.checkNotInCallback();
    ACTIVE.add(this);
    try {
      origin.timeline.lock.whileLocked(
          () -> {
            origin.checkUncaptured("start a capture");
            join(origin);
          });
      action.run();
    } finally {
      end();
    }
    for (Branch branch : branches.values()) {
      if (branch.others != null) {
        branch.others.throwFailure();
      }
    }
  }

  /** Destroys what was caught of other libraries' work. A native graph has copies. */
  void discard() {
    foreignGraphs.forEach(driver::destroyGraph);
    foreignGraphs.clear();
  }

  @Override
  public DeviceStream origin() {
    return origin;
  }

  @Override
  public boolean isOwnThread() {
    return Carriers.caller() == owner;
  }

  @Override
  public void add(
      DeviceStream stream, LongConsumer work, List<BufferUse> used, @Nullable Lifetime code) {
    Branch branch = catchUp(stream);
    for (BufferUse use : used) {
      use.claimIn(logs, branch);
      uses.putIfAbsent(use.key(), use);
    }
    steps.add(new Step.Work(branch.lane, work));
    steps.add(new Step.Signal(branch.lane, ++marks));
    if (code != null) {
      modules.add(code);
    }
  }

  @Override
  public Mark mark(DeviceStream stream) {
    int lane = catchUp(stream).lane;
    int number = ++marks;
    steps.add(new Step.Signal(lane, number));
    return new Mark() {
      @Override
      public Capture capture() {
        return Recording.this;
      }

      @Override
      public void holdBack(DeviceStream waiting) {
        waiting.checkSameDevice(origin.device, "capture");
        if (!branches.containsKey(waiting)) {
          join(waiting);
        }
        steps.add(new Step.Wait(catchUp(waiting).lane, number));
      }
    };
  }

  @Override
  public void expose(DeviceStream stream) {
    Branch branch = branch(stream);
    if (branch.others == null) {
      branch.others = captureNatively(stream);
    }
  }

  @Override
  public void release(DeviceStream stream) {
    NativeCapture others = branch(stream).others;
    if (others != null) {
      if (!isOwnThread()) {
        others.fail("another thread closed the stream", null);
      }
      others.stop();
    }
  }

  private void join(DeviceStream stream) {
    Branch branch = new Branch();
    branch.others = stream.timeline.isExposed() ? captureNatively(stream) : null;
    synchronized (branches) {
      branches.put(stream, branch);
    }
    stream.setCapture(this);
  }

  /** Locked, since a thread that closes a stream looks too. */
  private Branch branch(DeviceStream stream) {
    synchronized (branches) {
      return Objects.requireNonNull(branches.get(stream));
    }
  }

  private static NativeCapture captureNatively(DeviceStream stream) {
    NativeCapture capture = new NativeCapture(stream);
    stream.timeline.settle(); // A stream cannot be queried while it is captured.
    stream.timeline.expose();
    capture.start();
    return capture;
  }

  /** Returns a stream's branch, with the work of other libraries so far added to it. */
  private Branch catchUp(DeviceStream stream) {
    Branch branch = branch(stream);
    if (branch.others != null) {
      for (long graph : branch.others.take()) {
        foreignGraphs.add(graph);
        steps.add(new Step.Work(branch.lane, foreign(driver, graph)));
      }
    }
    return branch;
  }

  private static LongConsumer foreign(Driver driver, long graph) {
    return handle -> driver.captureGraph(graph, handle);
  }

  private void end() {
    try {
      branches.forEach(
          (stream, branch) -> stream.timeline.lock.whileLocked(() -> leave(stream, branch)));
    } finally {
      owner = null;
      ACTIVE.remove(this);
    }
  }

  private void leave(DeviceStream stream, Branch branch) {
    stream.setCapture(null);
    if (branch.others != null) {
      branch.others.stop();
      catchUp(stream);
    }
  }
}
