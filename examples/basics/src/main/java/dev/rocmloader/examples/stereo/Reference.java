package dev.rocmloader.examples.stereo;

import static dev.rocmloader.examples.stereo.StereoMatcher.DISPARITIES;
import static dev.rocmloader.examples.stereo.StereoMatcher.LARGE_PENALTY;
import static dev.rocmloader.examples.stereo.StereoMatcher.SMALL_PENALTY;

import java.util.Arrays;

/** What stereo.hip computes, in plain Java. */
public final class Reference {
  private Reference() {}

  public static Gray match(Gray left, Gray right) {
    int w = left.width();
    int h = left.height();
    int[][] leftCensus = census(left);
    int[][] rightCensus = census(right);
    int[][][] sums = new int[h][w][DISPARITIES];
    for (int[] path : StereoMatcher.PATHS) {
      int[][][] costs = new int[h][w][];
      for (int i = 0; i < w * h; i++) {
        int place = path[0] + path[1] > 0 ? i : w * h - 1 - i;
        int x = place % w;
        int y = place / w;
        int fromX = x - path[0];
        int fromY = y - path[1];
        boolean first = fromX < 0 || fromX >= w || fromY < 0 || fromY >= h;
        int[] before = first ? new int[DISPARITIES] : costs[fromY][fromX];
        costs[y][x] = step(before, leftCensus[y][x], rightCensus[y], x);
        for (int d = 0; d < DISPARITIES; d++) {
          sums[y][x][d] += costs[y][x][d];
        }
      }
    }
    return median(winners(sums, w, h));
  }

  private static int[][] census(Gray image) {
    int[][] bits = new int[image.height()][image.width()];
    for (int y = 0; y < image.height(); y++) {
      for (int x = 0; x < image.width(); x++) {
        for (int i = 0; i < 25; i++) {
          boolean darker = image.at(x + i % 5 - 2, y + i / 5 - 2) < image.at(x, y);
          bits[y][x] |= darker ? 1 << i : 0;
        }
      }
    }
    return bits;
  }

  private static int[] step(int[] before, int left, int[] rightRow, int x) {
    int least = Arrays.stream(before).min().orElseThrow();
    int[] costs = new int[DISPARITIES];
    for (int d = 0; d < DISPARITIES; d++) {
      int best = Math.min(before[d], least + LARGE_PENALTY);
      best = Math.min(best, before[Math.max(d - 1, 0)] + SMALL_PENALTY);
      best = Math.min(best, before[Math.min(d + 1, DISPARITIES - 1)] + SMALL_PENALTY);
      costs[d] = Integer.bitCount(left ^ rightRow[Math.max(x - d, 0)]) + best - least;
    }
    return costs;
  }

  private static Gray winners(int[][][] sums, int w, int h) {
    Gray winners = new Gray(w, h);
    for (int i = 0; i < w * h; i++) {
      int[] costs = sums[i / w][i % w];
      int best = 0;
      for (int d = 1; d < DISPARITIES; d++) {
        best = costs[d] < costs[best] ? d : best;
      }
      winners.pixels()[i] = (byte) best;
    }
    return winners;
  }

  private static Gray median(Gray in) {
    Gray out = new Gray(in.width(), in.height());
    int[] around = new int[9];
    for (int i = 0; i < in.pixels().length; i++) {
      for (int j = 0; j < around.length; j++) {
        around[j] = in.at(i % in.width() + j % 3 - 1, i / in.width() + j / 3 - 1);
      }
      Arrays.sort(around);
      out.pixels()[i] = (byte) around[4];
    }
    return out;
  }
}
