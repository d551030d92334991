package dev.rocmloader.tests.abi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.rocmloader.core.RocmException;
import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.binding.Binder;
import dev.rocmloader.core.internal.binding.Binding;
import dev.rocmloader.core.internal.binding.MayBeMissing;
import dev.rocmloader.core.internal.binding.Translator;
import dev.rocmloader.core.internal.ffi.Cell;
import dev.rocmloader.core.internal.ffi.CurrentDevice;
import dev.rocmloader.core.internal.runtime.ChildRuntime;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.core.internal.shim.Library;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Declared functions against real C. {@link BinderTest} names the library. */
class BinderChecks {
  private static final Translator TRANSLATOR =
      (function, status) -> new RocmException(function + " gave " + status);

  enum Where {
    THIS_JVM,
    A_CHILD_RUNTIME;

    void with(Consumer<SampleApi> check) {
      withRuntime(runtime -> check.accept(bind(runtime).functions()));
    }

    void withRuntime(Consumer<NativeRuntime> check) {
      if (this == THIS_JVM) {
        check.accept(NativeRuntime.get());
      } else {
        ChildRuntime.query(
            Duration.ofMinutes(1),
            Map.of(),
            runtime -> {
              check.accept(runtime);
              return true;
            });
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void integersKeepTheirWidthSignAndOrder(Where where) {
    where.with(
        c -> {
          assertThat(c.negated(1L << 40)).isEqualTo(-(1L << 40));
          assertThat(c.widened(-2_000_000_000, 200, true)).isEqualTo(-399_999_999_999L);
          assertThat(c.eleven_digits(1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1)).isEqualTo(12345678901L);
          assertThat(c.twelve_digits(1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2)).isEqualTo(123456789012L);
        });
  }

  @ParameterizedTest
  @EnumSource
  void floatsAndDoublesPassBothWays(Where where) {
    where.with(
        c -> {
          assertThat(c.quartered(-1.5f)).isEqualTo(-0.375f);
          assertThat(c.halved(Float.NaN)).isNaN();
          assertThat(c.mixed(1, 2, 3, 4, 5.5f)).isEqualTo(12345.5);
        });
  }

  @ParameterizedTest
  @EnumSource
  void mixedArgumentsOverflowToTheStackInOrder(Where where) {
    where.with(
        c -> {
          Cell text = new Cell(256);
          c.spell(
              text, 1, 2.5f, 3, 4.5, 5, 6.5f, 7, 8.5, 9, 10.5f, 11, 12.5, 13, 14.5f, 15, 16.5, 17,
              18.5f, 19, 20.5, -21, -22.5f, -23, -24.5);
          assertThat(text.asText())
              .isEqualTo(
                  "1 2.5 3 4.5 5 6.5 7 8.5 9 10.5 11 12.5 13 14.5 15 16.5 17 18.5 19 20.5"
                      + " -21 -22.5 -23 -24.5 ");
        });
  }

  @ParameterizedTest
  @EnumSource
  void asManyArgumentsAsAJavaMethodCanHaveArrive(Where where) {
    where.withRuntime(
        runtime -> {
          Library libc = runtime.open("libc.so.6");
          for (boolean floating : List.of(false, true)) {
            Cell text = new Cell(2048);
            Stream<Object> numbers =
                IntStream.range(0, 252).mapToObj(i -> floating ? (Object) (double) i : (Object) i);
            Stream<Object> first = Stream.of(text, 2048, (floating ? "%g " : "%d ").repeat(252));
            libc.process().call(libc.function("snprintf"), Stream.concat(first, numbers).toArray());
            assertThat(text.asText())
                .isEqualTo(
                    IntStream.range(0, 252).mapToObj(i -> i + " ").collect(Collectors.joining()));
          }
        });
  }

  @ParameterizedTest
  @EnumSource
  void aStatusIsThrownAndAResultComesThroughTheFirstParameter(Where where) {
    where.with(
        c -> {
          c.give_status(0);
          assertThatThrownBy(() -> c.give_status(-3)).hasMessage("give_status gave -3");
          assertThat(c.divide(1, 8)).isEqualTo(0.125f);
          assertThatThrownBy(() -> c.divide(1, 0)).hasMessage("divide gave 101");
          assertThat(c.address_after(1L << 45)).isEqualTo((1L << 45) + 1);
        });
  }

  @ParameterizedTest
  @EnumSource
  void textIsUtf8AndNullIsNull(Where where) {
    where.with(
        c -> {
          assertThat(c.name_of(1)).isEqualTo("\u00e9ins");
          assertThat(c.name_of(2)).isNull();
          assertThat(c.length_of("\u00e9ins")).isEqualTo(5);
          assertThat(c.length_of("")).isZero();
          assertThat(c.length_of(null)).isEqualTo(-1);
          assertThatThrownBy(() -> c.length_of("a\0b")).hasMessageContaining("NUL");
          Cell joined = new Cell(16);
          c.join(joined, 3, new String[] {"ab", "", "\u00e9"});
          assertThat(joined.asText()).isEqualTo("ab\u00e9");
          byte[] bytes = new byte[4];
          c.join(bytes, 2, new byte[][] {{-1}, {1, -2}});
          assertThat(bytes).containsExactly(-1, 1, -2, 0);
        });
  }

  @ParameterizedTest
  @EnumSource
  void arraysAreCopiedInAndBack(Where where) {
    where.with(
        c -> {
          int[] ints = {1, -2, 3};
          long[] longs = {1L << 40, 5};
          float[] floats = {0.25f, 6};
          double[] doubles = {1e300, 7};
          c.double_all(2, ints, longs, floats, doubles);
          assertThat(ints).containsExactly(2, -4, 3);
          assertThat(longs).containsExactly(1L << 41, 10);
          assertThat(floats).containsExactly(0.5f, 12);
          assertThat(doubles).containsExactly(2e300, 14);
        });
  }

  @Test
  void aDeviceIsCurrentForTheCallAlone() {
    Binding<SampleApi> binding = bind(NativeRuntime.get());
    SampleApi third = on(binding, 3);
    binding.functions().set_device(1);
    assertThat(third.which_device()).isEqualTo(3);
    assertThat(third.get_device()).isEqualTo(3);
    assertThat(third.which_device_wide()).isEqualTo(3);
    assertThat(third.which_device_times(0.5)).isEqualTo(1.5);
    assertThat(binding.functions().which_device()).isEqualTo(1);
  }

  @Test
  void aDeviceThatIsRefusedNeverPassesForAResult() {
    SampleApi none = on(bind(NativeRuntime.get()), -1);
    assertThatThrownBy(() -> none.give_status(0)).hasMessage("give_status gave 101");
    assertThatThrownBy(() -> none.divide(1, 2)).hasMessage("divide gave 101");
    assertThatThrownBy(() -> none.negated(1)).hasMessage("negated gave 101");
    assertThatThrownBy(() -> none.halved(1)).hasMessage("halved gave 101");
    assertThatThrownBy(() -> none.name_of(1)).hasMessage("name_of gave 101");
    assertThat(none.which_device()).isEqualTo(101);
    assertThat(none.status_if_scaled(1)).isEqualTo(101);
  }

  @Test
  void aCallCanBeRefusedBeforehand() {
    Binding<SampleApi> binding = bind(NativeRuntime.get());
    binding.functions().set_device(1);
    SampleApi refusing =
        binding.on(
            null,
            TRANSLATOR,
            () -> {
              throw new IllegalStateException("not now");
            });
    assertThatThrownBy(() -> refusing.set_device(2)).hasMessage("not now");
    assertThatThrownBy(() -> refusing.halved(2)).hasMessage("not now");
    assertThat(binding.functions().which_device()).isEqualTo(1);
  }

  @Test
  void aCallOfIntegersAllocatesNothing() {
    SampleApi c = on(bind(NativeRuntime.get()), 3);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long least = Long.MAX_VALUE;
    // The first round links the call.
    for (int round = 0; round < 5; round++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < 10_000; i++) {
        c.give_status(0);
      }
      least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
    }
    assertThat(least).isLessThan(10_000);
  }

  @Test
  void anOptionalFunctionFailsOnlyWhenCalled() {
    Binding<SampleApi> binding = bind(NativeRuntime.get());
    assertThat(binding.has("absent")).isFalse();
    assertThat(binding.has("halved")).isTrue();
    assertThatThrownBy(binding.functions()::absent)
        .isInstanceOf(UnavailableException.class)
        .hasMessageContaining("libbound.so has no symbol absent");
    assertThatThrownBy(() -> binding.has("misspelt")).hasMessage("misspelt is not declared.");
  }

  @Test
  void aMissingFunctionFailsTheBindingByName() {
    interface Demanding {
      int absent();
    }
    assertThatThrownBy(
            () ->
                Binder.of(MethodHandles.lookup(), Demanding.class).bind(open(NativeRuntime.get())))
        .isInstanceOf(UnavailableException.class)
        .hasMessageContaining("libbound.so has no symbol absent");
  }

  @Test
  void aNameNeedNotBeAscii() {
    interface Worldly {
      @MayBeMissing
      int größe();
    }
    Worldly c =
        Binder.of(MethodHandles.lookup(), Worldly.class)
            .bind(open(NativeRuntime.get()))
            .functions();
    assertThatThrownBy(c::größe).hasMessageEndingWith("has no symbol größe.");
  }

  @Test
  void aMethodThatCCannotImplementIsRefusedByName() {
    interface Taking {
      int sum(List<Integer> numbers);
    }
    interface Giving {
      int[] numbers();
    }
    assertThatThrownBy(() -> Binder.of(MethodHandles.lookup(), Taking.class))
        .hasMessageContainingAll("Taking.sum", "cannot take java.util.List");
    assertThatThrownBy(() -> Binder.of(MethodHandles.lookup(), Giving.class))
        .hasMessageContainingAll("Giving.numbers", "cannot return int[]");
    assertThatThrownBy(() -> Binder.of(MethodHandles.lookup(), String.class))
        .hasMessage("java.lang.String is not an interface.");
  }

  private static Library open(NativeRuntime runtime) {
    return runtime.open(Path.of(System.getProperty("library")));
  }

  private static Binding<SampleApi> bind(NativeRuntime runtime) {
    return SampleApi.BINDER.bind(open(runtime), TRANSLATOR);
  }

  private static SampleApi on(Binding<SampleApi> binding, int device) {
    long get = binding.address("get_device");
    long set = binding.address("set_device");
    return binding.on(new CurrentDevice(get, set, device, false), TRANSLATOR, null);
  }
}
