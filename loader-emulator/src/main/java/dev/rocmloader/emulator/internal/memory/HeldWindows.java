package dev.rocmloader.emulator.internal.memory;

import dev.rocmloader.emulator.internal.jit.Apart;

/** The windows that one thread holds. It touches no other memory, so the JVM cannot crash. */
final class HeldWindows {
  private static final int MOST = 64;

  private final Allocations allocations;
  private final PendingSums sums;
  private final Window[] held = new Window[MOST];
  private int count;

  /** The one that was found last. */
  Window last = Window.NOTHING;

  HeldWindows(Allocations allocations, PendingSums sums) {
    this.sums = sums;
    this.allocations = allocations;
  }

  /** The window that has the access, or else one that may have its start. */
  Window find(long address, int size) {
    if (!last.has(address, size)) {
      last = search(address, size);
    }
    return last;
  }

  private Window search(long address, int size) {
    for (int i = 0; i < count; i++) {
      if (held[i].has(address, size)) {
        return held[i];
      }
    }
    Apart.run(() -> last = hold(address));
    return last;
  }

  private Window hold(long address) {
    if (count == MOST) {
      release();
    }
    Window window = allocations.hold(address);
    if (window == null) {
      return Window.NOTHING;
    }
    held[count++] = window;
    return window;
  }

  void release() {
    last = Window.NOTHING;
    sums.settle();
    while (count > 0) {
      held[--count].release.run();
    }
  }
}
