package dev.rocmloader.emulator.internal.memory;

import java.util.ArrayList;
import java.util.List;

/** The windows that one thread holds. It touches no other memory, so the JVM cannot crash. */
final class HeldWindows {
  private static final int MOST = 64;

  private final Allocations allocations;
  private final List<Window> held = new ArrayList<>();

  /** The one that was found last. */
  Window last = Window.NOTHING;

  HeldWindows(Allocations allocations) {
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
    for (int i = 0; i < held.size(); i++) {
      if (held.get(i).has(address, size)) {
        return held.get(i);
      }
    }
    if (held.size() == MOST) {
      release();
    }
    Window window = allocations.hold(address);
    if (window == null) {
      return Window.NOTHING;
    }
    held.add(window);
    return window;
  }

  void release() {
    last = Window.NOTHING;
    for (Window window : held) {
      window.release.run();
    }
    held.clear();
  }
}
