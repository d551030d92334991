package dev.rocmloader.hip.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.hip.internal.graph.Dependencies.Node;
import dev.rocmloader.hip.internal.graph.Step.Signal;
import dev.rocmloader.hip.internal.graph.Step.Wait;
import dev.rocmloader.hip.internal.graph.Step.Work;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DependenciesTest {
  @Test
  void nodesFollowExactlyWhatTheirLanesWaitedForUntilLanesShareAChain() {
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      int lanes = 1 + random.nextInt(2 * Dependencies.CHAINS);
      List<BitSet> seen = Stream.generate(BitSet::new).limit(lanes).toList();
      List<BitSet> marks = new ArrayList<>();
      List<BitSet> expected = new ArrayList<>();
      List<Step> steps = new ArrayList<>();
      while (steps.size() < 300) {
        int lane = random.nextInt(lanes);
        int choice = random.nextInt(3);
        if (choice == 0) {
          steps.add(new Work(lane, stream -> {}));
          expected.add((BitSet) seen.get(lane).clone());
          seen.get(lane).set(expected.size() - 1);
        } else if (choice == 1 || marks.isEmpty()) {
          steps.add(new Signal(lane, marks.size()));
          marks.add((BitSet) seen.get(lane).clone());
        } else {
          int mark = random.nextInt(marks.size());
          steps.add(new Wait(lane, mark));
          seen.get(lane).or(marks.get(mark));
        }
      }
      List<BitSet> actual = ancestors(Dependencies.of(steps));
      for (int node = 0; lanes > Dependencies.CHAINS && node < actual.size(); node++) {
        actual.get(node).and(expected.get(node));
      }
      assertThat(actual).isEqualTo(expected);
    }
  }

  private static List<BitSet> ancestors(List<Node> nodes) {
    List<BitSet> all = new ArrayList<>();
    for (Node node : nodes) {
      BitSet before = new BitSet();
      node.after().forEach(earlier -> before.or(all.get(earlier)));
      assertThat(node.after()).as("needless edges").noneMatch(before::get);
      node.after().forEach(before::set);
      all.add(before);
    }
    return all;
  }
}
