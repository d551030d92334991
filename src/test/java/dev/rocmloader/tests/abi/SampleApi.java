package dev.rocmloader.tests.abi;

import dev.rocmloader.core.CheckStatus;
import dev.rocmloader.core.internal.binding.Binder;
import dev.rocmloader.core.internal.binding.MayBeMissing;
import dev.rocmloader.core.internal.binding.NoStatus;
import dev.rocmloader.core.internal.binding.Pointer;
import dev.rocmloader.core.internal.ffi.Cell;
import java.lang.invoke.MethodHandles;

/** The functions of bound.c. */
@CheckStatus
interface SampleApi {
  Binder<SampleApi> BINDER = Binder.of(MethodHandles.lookup(), SampleApi.class);

  @CheckStatus
  int get_device();

  void set_device(int device);

  int which_device();

  long which_device_wide();

  double which_device_times(double factor);

  int status_if_scaled(float factor);

  void give_status(int status);

  long negated(long value);

  long widened(int value, int small, boolean flag);

  float halved(float value);

  double mixed(float a, int b, double c, long d, float e);

  long eleven_digits(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j, int k);

  long twelve_digits(
      int a, int b, int c, int d, int e, int f, int g, int h, int i, int j, int k, int l);

  int spell(
      Cell text,
      int i0,
      float f0,
      long l0,
      double d0,
      int i1,
      float f1,
      long l1,
      double d1,
      int i2,
      float f2,
      long l2,
      double d2,
      int i3,
      float f3,
      long l3,
      double d3,
      int i4,
      float f4,
      long l4,
      double d4,
      int i5,
      float f5,
      long l5,
      double d5);

  @CheckStatus
  float divide(float dividend, float divisor);

  @CheckStatus
  @Pointer
  long address_after(@Pointer long address);

  String name_of(int number);

  int length_of(String text);

  @NoStatus
  void join(Cell joined, int count, String[] texts);

  @NoStatus
  void join(byte[] joined, int count, byte[][] texts);

  @NoStatus
  void double_all(int count, int[] ints, long[] longs, float[] floats, double[] doubles);

  @MayBeMissing
  @NoStatus
  void absent();

  default float quartered(float value) {
    return halved(halved(value));
  }
}
