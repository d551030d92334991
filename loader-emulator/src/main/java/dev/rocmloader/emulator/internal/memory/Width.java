package dev.rocmloader.emulator.internal.memory;

import dev.rocmloader.emulator.internal.checks.Reach;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.StampedLock;

/** Moves each lane's bytes between registers and a window that starts at an address. */
enum Width {
  BYTE {
    @Override
    void load(ByteBuffer bytes, long start, Reach at, int[][] words) {
      int[] word = words[0];
      for (long left = at.lanes; left != 0; left &= left - 1) {
        int lane = Long.numberOfTrailingZeros(left);
        word[lane] = bytes.get((int) (at.addressOf(lane) - start)) & 0xff;
      }
    }

    @Override
    void store(ByteBuffer bytes, long start, Reach at, int[][] words) {
      int[] word = words[0];
      for (long left = at.lanes; left != 0; left &= left - 1) {
        int lane = Long.numberOfTrailingZeros(left);
        bytes.put((int) (at.addressOf(lane) - start), (byte) word[lane]);
      }
    }
  },

  SHORT {
    @Override
    void load(ByteBuffer bytes, long start, Reach at, int[][] words) {
      int[] word = words[0];
      for (long left = at.lanes; left != 0; left &= left - 1) {
        int lane = Long.numberOfTrailingZeros(left);
        word[lane] = bytes.getChar((int) (at.addressOf(lane) - start));
      }
    }

    @Override
    void store(ByteBuffer bytes, long start, Reach at, int[][] words) {
      int[] word = words[0];
      for (long left = at.lanes; left != 0; left &= left - 1) {
        int lane = Long.numberOfTrailingZeros(left);
        bytes.putShort((int) (at.addressOf(lane) - start), (short) word[lane]);
      }
    }
  },

  WORD {
    @Override
    void load(ByteBuffer bytes, long start, Reach at, int[][] words) {
      int[] word = words[0];
      for (long left = at.lanes; left != 0; left &= left - 1) {
        int lane = Long.numberOfTrailingZeros(left);
        word[lane] = bytes.getInt((int) (at.addressOf(lane) - start));
      }
    }

    @Override
    void store(ByteBuffer bytes, long start, Reach at, int[][] words) {
      int[] word = words[0];
      for (long left = at.lanes; left != 0; left &= left - 1) {
        int lane = Long.numberOfTrailingZeros(left);
        bytes.putInt((int) (at.addressOf(lane) - start), word[lane]);
      }
    }
  },

  /** Pairs move as one, since a load of 64 bits may be an atomic one. */
  WORDS {
    @Override
    void load(ByteBuffer bytes, long start, Reach at, int[][] words) {
      for (int i = 0; i + 1 < at.size >> 2; i += 2) {
        loadPairs(bytes, start - 4L * i, at, at.lanes, words[i], words[i + 1]);
      }
      if (at.size == 12) {
        WORD.load(bytes, start - Long.BYTES, at, new int[][] {words[2]});
      }
    }

    @Override
    void store(ByteBuffer bytes, long start, Reach at, int[][] words) {
      for (long left = at.lanes; left != 0; left &= left - 1) {
        int lane = Long.numberOfTrailingZeros(left);
        int index = (int) (at.addressOf(lane) - start);
        bytes.putLong(index, pair(words[0][lane], words[1][lane]));
        if (at.size == 12) {
          bytes.putInt(index + Long.BYTES, words[2][lane]);
        }
      }
    }
  },

  /** These move as one too. See {@link QuadLocks}. */
  QUAD {
    @Override
    void load(ByteBuffer bytes, long start, Reach at, int[][] words) {
      for (long left = at.lanes; left != 0; ) {
        long some = QuadLocks.sharing(at, left);
        StampedLock lock = QuadLocks.of(at, some);
        long stamp = lock.tryOptimisticRead();
        loadQuads(bytes, start, at, some, words);
        if (!lock.validate(stamp)) {
          stamp = lock.readLock();
          try {
            loadQuads(bytes, start, at, some, words);
          } finally {
            lock.unlockRead(stamp);
          }
        }
        left &= ~some;
      }
    }

    @Override
    void store(ByteBuffer bytes, long start, Reach at, int[][] words) {
      for (long left = at.lanes; left != 0; ) {
        long some = QuadLocks.sharing(at, left);
        StampedLock lock = QuadLocks.of(at, some);
        long stamp = lock.writeLock();
        try {
          storeQuads(bytes, start, at, some, words);
        } finally {
          lock.unlockWrite(stamp);
        }
        left &= ~some;
      }
    }
  };

  static Width of(int size) {
    return size == 1 ? BYTE : size == 2 ? SHORT : size == 4 ? WORD : size == 16 ? QUAD : WORDS;
  }

  abstract void load(ByteBuffer bytes, long start, Reach at, int[][] words);

  abstract void store(ByteBuffer bytes, long start, Reach at, int[][] words);

  private static void loadPairs(
      ByteBuffer bytes, long start, Reach at, long lanes, int[] low, int[] high) {
    for (long left = lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      long pair = bytes.getLong((int) (at.addressOf(lane) - start));
      low[lane] = (int) pair;
      high[lane] = (int) (pair >> 32);
    }
  }

  private static void loadQuads(ByteBuffer bytes, long start, Reach at, long lanes, int[][] words) {
    loadPairs(bytes, start, at, lanes, words[0], words[1]);
    loadPairs(bytes, start - Long.BYTES, at, lanes, words[2], words[3]);
  }

  private static void storeQuads(
      ByteBuffer bytes, long start, Reach at, long lanes, int[][] words) {
    for (long left = lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      int index = (int) (at.addressOf(lane) - start);
      bytes.putLong(index, pair(words[0][lane], words[1][lane]));
      bytes.putLong(index + Long.BYTES, pair(words[2][lane], words[3][lane]));
    }
  }

  private static long pair(int low, int high) {
    return Integer.toUnsignedLong(low) | (long) high << 32;
  }
}
