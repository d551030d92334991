package dev.rocmloader.tests.libraries;

import static dev.rocmloader.tests.libraries.Blas.AS_IS;
import static dev.rocmloader.tests.libraries.Blas.TRANSPOSED;
import static dev.rocmloader.tests.libraries.Element.BFLOAT;
import static dev.rocmloader.tests.libraries.Element.BYTE;
import static dev.rocmloader.tests.libraries.Element.COMPLEX_DOUBLE;
import static dev.rocmloader.tests.libraries.Element.COMPLEX_FLOAT;
import static dev.rocmloader.tests.libraries.Element.DOUBLE;
import static dev.rocmloader.tests.libraries.Element.FLOAT;
import static dev.rocmloader.tests.libraries.Element.HALF;
import static dev.rocmloader.tests.libraries.Element.INT;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.examples.network.Network;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.simulator.Dispatch;
import dev.rocmloader.simulator.Simulator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** rocBLAS's GEMM against Java. Its kernels are assembly that was tuned on real cards. */
class GemmChecks {
  /** The types of the factors, of the result and of the sums. */
  record Types(Element in, Element out, Element sums) {}

  private static final List<Types> QUICK =
      List.of(
          new Types(FLOAT, FLOAT, FLOAT),
          new Types(DOUBLE, DOUBLE, DOUBLE),
          new Types(HALF, HALF, FLOAT),
          new Types(BYTE, INT, INT));
  private static final List<Types> OTHERS =
      List.of(
          new Types(HALF, HALF, HALF),
          new Types(HALF, FLOAT, FLOAT),
          new Types(BFLOAT, BFLOAT, FLOAT),
          new Types(BFLOAT, FLOAT, FLOAT),
          new Types(COMPLEX_FLOAT, COMPLEX_FLOAT, COMPLEX_FLOAT),
          new Types(COMPLEX_DOUBLE, COMPLEX_DOUBLE, COMPLEX_DOUBLE));

  /** How many of the kernels that could solve a problem the sweep tries. */
  private static final int KERNELS = Integer.getInteger("sweep.kernels", 3);

  static List<Device> devices() {
    return Hip.devices();
  }

  static Stream<Arguments> problems() {
    List<Arguments> all = new ArrayList<>();
    for (Device gpu : Hip.devices()) {
      for (Types types : Session.SWEEP ? concat(QUICK, OTHERS) : QUICK) {
        for (String forms : Session.SWEEP ? List.of("NN", "NT", "TN", "TT") : List.of("TT")) {
          all.add(Arguments.of(gpu.target().processor(), types, forms, gpu));
        }
      }
    }
    return all.stream();
  }

  private static List<Types> concat(List<Types> first, List<Types> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  @ParameterizedTest
  @MethodSource("devices")
  void theNetworkIsRightThroughRocblas(Device gpu) {
    int before = Simulator.dispatches().size();
    assertThat(Network.largestError(gpu)).isLessThan(1e-3);
    List<Dispatch> dispatches = Simulator.dispatches().stream().skip(before).toList();
    assertThat(dispatches).extracting(Dispatch::gpu).containsOnly(gpu.ordinal());
    // One run by itself and three of the graph, of two layers each.
    assertThat(dispatches.stream().map(each -> each.kernel() + ' ').collect(joining()))
        .matches("((Cijk_\\S+ )+activate ){8}");
  }

  @ParameterizedTest(name = "{0} {1} {2}")
  @MethodSource("problems")
  void theKernelThatItPicksIsRight(String chip, Types types, String forms, Device gpu) {
    try (Blas blas = new Blas(gpu)) {
      for (int[] size : new int[][] {{64, 32, 64}, {37, 21, 45}}) {
        Problem problem = new Problem(blas, types, forms, size[0], size[1], size[2]);
        assertThat(problem.solve(0)).as(Arrays.toString(size)).isEqualTo(problem.expected);
      }
    }
  }

  /** Only the sweep runs these. */
  static class OtherKernels {
    private static final Set<String> RUN = new HashSet<>();

    @AfterEach
    void noteWhatRan() {
      Simulator.dispatches().stream()
          .filter(each -> each.kernel().matches("Cijk_A.*"))
          .forEach(each -> RUN.add(each.gpu() + each.kernel()));
    }

    /** Its own choice is one kernel for each problem and size, at most. */
    @AfterAll
    static void rocblasRanTheKernelsThatWereAskedFor() {
      System.out.println(RUN.size() + " different kernels of GEMM ran.");
      assertThat(KERNELS < 3 || RUN.size() > 2 * problems().count()).isTrue();
    }

    @ParameterizedTest(name = "{0} {1} {2}")
    @MethodSource("dev.rocmloader.tests.libraries.GemmChecks#problems")
    void theyAreRightToo(String chip, Types types, String forms, Device gpu) {
      List<String> wrong = new ArrayList<>();
      try (Blas blas = new Blas(gpu)) {
        for (int[] size : new int[][] {{64, 48, 96}, {37, 21, 77}}) {
          Problem problem = new Problem(blas, types, forms, size[0], size[1], size[2]);
          List<Integer> solutions = problem.solutions();
          assertThat(solutions).isNotEmpty().doesNotHaveDuplicates();
          Collections.shuffle(solutions, new Random(1));
          for (int solution : solutions.subList(0, Math.min(KERNELS, solutions.size()))) {
            String which = "Solution " + solution + " of " + Arrays.toString(size);
            try {
              if (!Arrays.equals(problem.solve(solution), problem.expected)) {
                wrong.add(which + " is wrong.");
              }
            } catch (GpuException e) {
              wrong.add(which + ": " + e.getMessage());
            }
          }
        }
      }
      assertThat(wrong).isEmpty();
    }
  }

  /** D = 2 A B - C, in columns, with numbers so small that every type is exact. */
  private static final class Problem {
    private final Blas blas;
    private final Element out;
    private final DeviceBuffer result;
    private final List<Object> arguments = new ArrayList<>();
    final double[] expected;

    Problem(Blas blas, Types types, String forms, int m, int n, int k) {
      this.blas = blas;
      out = types.out;
      int parts = out.parts();
      boolean turnsA = forms.charAt(0) == 'T';
      boolean turnsB = forms.charAt(1) == 'T';
      int largest = out == BFLOAT ? 1 : 3;
      double[] a = blas.numbers(parts * m * k, largest);
      double[] b = blas.numbers(parts * k * n, largest);
      if (types.in.size == 2
          && blas.session.stream.device().target().processor().startsWith("gfx11")) {
        // There, products of different signs do not add up exactly.
        Arrays.setAll(a, i -> Math.abs(a[i]));
        Arrays.setAll(b, i -> Math.abs(b[i]));
      }
      double[] c = blas.numbers(parts * m * n, largest);
      expected = Arrays.stream(c).map(each -> 0 - each).toArray();
      for (int at = 0; at < m * n; at++) {
        for (int l = 0; l < k; l++) {
          int x = parts * (turnsA ? at % m * k + l : l * m + at % m);
          int y = parts * (turnsB ? l * n + at / m : at / m * k + l);
          expected[parts * at] += 2 * a[x] * b[y];
          if (parts == 2) {
            expected[2 * at] -= 2 * a[x + 1] * b[y + 1];
            expected[2 * at + 1] += 2 * (a[x] * b[y + 1] + a[x + 1] * b[y]);
          }
        }
      }
      Session session = blas.session;
      result = session.upload(out, c);
      add(turnsA ? TRANSPOSED : AS_IS, turnsB ? TRANSPOSED : AS_IS, m, n, k);
      add(types.sums.bytes(2, 0), session.upload(types.in, a), types.in.code, turnsA ? k : m);
      add(session.upload(types.in, b), types.in.code, turnsB ? n : k);
      add(types.sums.bytes(-1, 0), session.upload(out, c), out.code, m);
      add(result, out.code, m, types.sums.code);
    }

    private void add(Object... more) {
      arguments.addAll(List.of(more));
    }

    private void call(String name, Object... last) {
      blas.call(name, Stream.concat(arguments.stream(), Stream.of(last)).toArray());
    }

    /** Uses the kernel of this number, or rocBLAS's choice for 0. */
    double[] solve(int solution) {
      result.fill8(0x55, blas.session.stream);
      call("gemm_ex", solution == 0 ? 0 : 1, solution, 0);
      return blas.session.download(out, result);
    }

    List<Integer> solutions() {
      int[] count = new int[1];
      call("gemm_ex_get_solutions", 1, 0, 0L, count);
      int[] numbers = new int[count[0]];
      call("gemm_ex_get_solutions", 1, 0, numbers, count);
      return new ArrayList<>(Arrays.stream(numbers).boxed().toList());
    }
  }
}
