package dev.rocmloader.emulator.internal.races;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What has ordered one block's waves, among themselves and after other blocks. */
public final class BlockOrder {
  private static final int MOST_REMEMBERED = 512;

  private static final class WaveOrder {
    int signals;
    @Nullable Knowledge known;
    @Nullable Moment moment;
    @Nullable Recall recall;

    /** So that a wave that polls does not learn the same again. */
    @Nullable Set<Touch> learnt;
  }

  private long index;
  private final WaveOrder[] waves;
  private final BooleanSupplier flagged;
  private int running;
  private int barriers;
  private int fences;
  private boolean hasUnfencedWrites;

  /**
   * The supplier says whether its waves have been waiting for each other since the last barrier.
   */
  public BlockOrder(long index, int waveCount, BooleanSupplier flagged) {
    this.index = index;
    this.flagged = flagged;
    waves = new WaveOrder[waveCount];
    Arrays.setAll(waves, i -> new WaveOrder());
  }

  /** Makes it that of a new block with as many waves. */
  public void reset(long number) {
    index = number;
    barriers = 0;
    fences = 0;
    hasUnfencedWrites = false;
    for (WaveOrder wave : waves) {
      wave.signals = 0;
      wave.known = null;
      wave.moment = null;
      wave.recall = null;
      wave.learnt = null;
    }
  }

  public void enter(int wave) {
    running = wave;
  }

  public void passBarrier() {
    barriers++;
    Knowledge all = null;
    Knowledge last = null;
    for (WaveOrder wave : waves) {
      all = Objects.equals(wave.known, last) ? all : Knowledge.union(all, wave.known);
      last = wave.known;
    }
    for (WaveOrder wave : waves) {
      wave.known = all;
    }
  }

  /** A mere wait for stores is common, so it counts only if there were any. */
  public void fence(boolean isOnlyAWait) {
    if (hasUnfencedWrites || !isOnlyAWait) {
      fences++;
      hasUnfencedWrites = false;
    }
  }

  void wrote() {
    hasUnfencedWrites = true;
  }

  /** Tells the running wave's later work from what came before an atomic or a flag. */
  public void signalled() {
    waves[running].signals++;
  }

  /** That of the running wave. */
  Moment now() {
    WaveOrder wave = waves[running];
    Moment last = wave.moment;
    boolean ordered = flagged.getAsBoolean();
    if (last == null
        || last.barriers() != barriers
        || last.fences() != fences
        || last.signals() != wave.signals
        || last.ordered() != ordered
        || !Objects.equals(last.known(), wave.known)) {
      last = new Moment(index, running, barriers, fences, wave.signals, ordered, wave.known);
      wave.moment = last;
    }
    return last;
  }

  /** The same as {@link BriefTouch#who} has it, or -1. */
  long briefly() {
    WaveOrder wave = waves[running];
    return wave.signals != 0 || wave.known != null
        ? -1
        : BriefTouch.who(index, running, barriers, fences, flagged.getAsBoolean());
  }

  /** Whether whoever sees the running wave's atomic could learn of more than that. */
  boolean hasNews() {
    return fences > 0 || barriers > 0 || waves[running].known != null;
  }

  /** What another wave learns by meeting the running one. */
  public Knowledge news() {
    Knowledge news = new Knowledge(now(), null, null);
    signalled();
    return news;
  }

  public void learn(@Nullable Knowledge more) {
    waves[running].known = Knowledge.union(waves[running].known, more);
  }

  void learnEverything() {
    waves[running].known = Knowledge.EVERYTHING;
  }

  /** Makes the running wave come after a write that it has seen. False if it did already. */
  boolean learn(Touch write) {
    WaveOrder wave = waves[running];
    if (wave.learnt == null || wave.learnt.size() > MOST_REMEMBERED) {
      wave.learnt = new HashSet<>();
    }
    if ((write.passed == null && now().plainlyFollows(write.moment)) || !wave.learnt.add(write)) {
      return false;
    }
    wave.known = new Knowledge(write.moment, wave.known, write.passed);
    return true;
  }

  /** Whether the running wave comes after a moment, and if {@code fenced}, sees its writes. */
  boolean follows(Moment other, boolean fenced) {
    WaveOrder wave = waves[running];
    boolean own = other.block() == index;
    if (own && (other.wave() == running || other.barriers() < barriers || flagged.getAsBoolean())) {
      return true;
    } else if (wave.known == null) {
      return false;
    } else if (wave.recall == null) {
      wave.recall = new Recall();
    }
    return wave.recall.knows(wave.known, other, fenced && !own);
  }
}
