package dev.rocmloader.hip.internal.timeline;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BiPredicate;

/**
 * The positions of other streams that one stream has waited for, and those that it has yet to. Its
 * stream's lock guards it.
 *
 * @param <S> what stands for a stream
 */
final class StreamWaits<S> {
  private final Map<S, Long> met = new HashMap<>(2);
  private Map<S, Long> missing = new HashMap<>(2);
  private int pruneAt = 16;

  /** Remembers the position as missing, if it is not met. */
  boolean isMet(S other, long position) {
    Long known = met.get(other);
    if (known != null && known >= position) {
      return true;
    }
    missing.merge(other, position, Math::max);
    return false;
  }

  Map<S, Long> takeMissing() {
    Map<S, Long> all = missing;
    missing = new HashMap<>(2);
    return all;
  }

  void meet(S other, long position, BiPredicate<S, Long> isReached) {
    if (met.size() >= pruneAt) {
      met.entrySet().removeIf(entry -> isReached.test(entry.getKey(), entry.getValue()));
      pruneAt = 16 + 2 * met.size();
    }
    met.merge(other, position, Math::max);
  }
}
